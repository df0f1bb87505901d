pairgate_part(deployment SOURCES postgres.cpp USES pairgate_postgres pairgate_tls)
