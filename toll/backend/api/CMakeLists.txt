pairgate_part(toll_api SOURCES deployment.cpp server.cpp services.cpp
              USES pairgate_protocol pairgate_wire)
target_link_libraries(pairgate_toll_api PRIVATE pairgate_admin pairgate_deployment pairgate_service
                      pairgate_telemetry pairgate_toll_rules pairgate_toll_store)
