pairgate_part(toll_api
  SOURCES costs.cpp deployment.cpp driver_budgets.cpp lost_changes.cpp rpc_table.cpp rule_call.cpp
          secrets.cpp server.cpp stepped_job.cpp upkeep.cpp
  EXPORTS driver_rates.hpp lost_changes.hpp server.hpp
  USES pairgate_daemon pairgate_protocol)
target_link_libraries(pairgate_toll_api PRIVATE pairgate_deployment pairgate_toll_rules
                      pairgate_toll_store)
pairgate_proto_files(pairgate_toll_api pairgate/toll/v1)
