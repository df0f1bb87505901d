pairgate_test(sql_test SOURCES checksums_test.cpp storage_test.cpp USES pairgate_sqlite sqlite3)
target_compile_options(sql_test PRIVATE -O0)
