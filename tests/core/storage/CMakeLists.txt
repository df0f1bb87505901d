pairgate_test(core_storage_test LABEL core SOURCES storage_test.cpp USES pairgate_storage)
target_compile_options(core_storage_test PRIVATE -O0)
