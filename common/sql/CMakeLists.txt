# 3.37 brought STRICT tables.
find_package(SQLite3 3.37 REQUIRED)

pairgate_part(sql SOURCES durable.cpp sqlite.cpp USES pairgate_base)
target_link_libraries(pairgate_sql PRIVATE SQLite::SQLite3)

if(NOT PAIRGATE_CORE_ONLY AND NOT SKBUILD)
  add_subdirectory(postgres)
endif()
