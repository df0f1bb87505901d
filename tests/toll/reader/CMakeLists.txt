toll_script_test(toll_reader)

pairgate_test(toll_plate_keys SOURCES plate_keys_test.cpp USES pairgate_reader pairgate_server_process)
target_compile_options(toll_plate_keys PRIVATE -O0)
