pairgate_part(toll_api
  SOURCES deployment.cpp lost_changes.cpp rpc_table.cpp secrets.cpp server.cpp upkeep.cpp
  EXPORTS lost_changes.hpp server.hpp
  USES pairgate_daemon pairgate_protocol)
target_link_libraries(pairgate_toll_api PRIVATE pairgate_deployment pairgate_toll_rules
                      pairgate_toll_store)
pairgate_proto_files(pairgate_toll_api pairgate/toll/v1)
