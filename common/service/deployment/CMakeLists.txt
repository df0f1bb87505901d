pairgate_part(deployment
  SOURCES postgres.cpp
  EXPORTS ALL
  USES pairgate_postgres pairgate_sqlite pairgate_tls)
