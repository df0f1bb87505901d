find_package(PostgreSQL 14 REQUIRED)

pairgate_part(postgres
  SOURCES array.cpp connection.cpp copy.cpp cursor.cpp link.cpp pool.cpp url.cpp version.cpp
  EXPORTS array.hpp copy.hpp partition.hpp pool.hpp session.hpp url.hpp version.hpp
  USES pairgate_openssl pairgate_sql)
target_link_libraries(pairgate_postgres PRIVATE PostgreSQL::PostgreSQL)
