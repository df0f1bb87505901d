pairgate_part(service_support SOURCES support.cpp
              USES pairgate_server_process pairgate_support pairgate_telemetry pairgate_tls)
