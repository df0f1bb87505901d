toll_script_test(toll_reader)

pairgate_test(toll_reader_folder SOURCES plate_keys_test.cpp queue_test.cpp
              USES pairgate_reader pairgate_sqlite pairgate_server_process)
target_compile_options(toll_reader_folder PRIVATE -O0)
