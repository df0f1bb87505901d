find_package(PostgreSQL 14 REQUIRED)

pairgate_part(postgres SOURCES connection.cpp copy.cpp cursor.cpp deployment.cpp pool.cpp url.cpp
              USES pairgate_openssl pairgate_refusal pairgate_sql pairgate_tls)
target_link_libraries(pairgate_postgres PRIVATE PostgreSQL::PostgreSQL)
