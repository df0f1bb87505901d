pairgate_test(toll_api_test SOURCES rpc_table_test.cpp
              USES pairgate_server_process pairgate_toll_api pairgate_toll_rules pairgate_toll_store)
toll_script_test(toll_settings)
