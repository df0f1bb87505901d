pairgate_part(deployment
  SOURCES postgres.cpp
  EXPORTS ALL
  USES pairgate_postgres pairgate_sqlite pairgate_tls)
target_link_libraries(pairgate_deployment PRIVATE pairgate_telemetry)
