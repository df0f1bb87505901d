pairgate_part(service_support EXPORTS ALL SOURCES support.cpp
              USES pairgate_server_process pairgate_support pairgate_telemetry pairgate_tls)
