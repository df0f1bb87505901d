# 3.37 brought STRICT tables.
find_package(SQLite3 3.37 REQUIRED)

pairgate_part(sqlite SOURCES durable.cpp shared_file.cpp sqlite.cpp EXPORTS ALL USES pairgate_sql)
target_link_libraries(pairgate_sqlite PRIVATE SQLite::SQLite3)
