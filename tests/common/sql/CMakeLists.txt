pairgate_test(sql_test SOURCES storage_test.cpp USES pairgate_sqlite)
target_compile_options(sql_test PRIVATE -O0)
