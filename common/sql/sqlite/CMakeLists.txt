# 3.37 brought STRICT tables.
find_package(SQLite3 3.37 REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

pairgate_part(sqlite
  SOURCES checksums.cpp durable.cpp shared_file.cpp sqlite.cpp vfs.cpp
  EXPORTS checksums.hpp durable.hpp shared_file.hpp sqlite.hpp
  USES pairgate_sql)
target_include_directories(pairgate_sqlite SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(pairgate_sqlite PRIVATE SQLite::SQLite3)
