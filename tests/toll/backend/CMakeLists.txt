pairgate_test(toll_test POSTGRES too SOURCES billing_test.cpp protocol_test.cpp road_test.cpp
                                           receipts_test.cpp store_test.cpp
              USES pairgate_toll_api pairgate_site pairgate_sqlite pairgate_toll_rules
                   pairgate_toll_store)
# The work is done in the servers.
target_compile_options(toll_test PRIVATE -O0)

toll_script_test(toll_server)

pairgate_test(toll_drivers_test SOURCES drivers_test.cpp
              USES pairgate_toll_api pairgate_site pairgate_sqlite pairgate_toll_rules
                   pairgate_toll_store)
target_compile_options(toll_drivers_test PRIVATE -O0)
