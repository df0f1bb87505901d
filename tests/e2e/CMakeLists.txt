pairgate_part(server_process EXPORTS ALL SOURCES child_process.cpp server_process.cpp test_database.cpp
              USES pairgate_postgres pairgate_sqlite)
target_compile_definitions(pairgate_server_process PRIVATE
                           PAIRGATE_SERVER_PROGRAM="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/pairgated")
add_dependencies(pairgate_server_process pairgated)

pairgate_test(e2e_test
  SOURCES access_test.cpp aggregate_test.cpp batch_test.cpp ibe_test.cpp lifecycle_test.cpp
          load_test.cpp protocol_test.cpp signed_items.cpp signing_test.cpp weights_test.cpp
  USES pairgate_server_process pairgate_sdk pairgate_stubs pairgate_wire)
# The work is done in the server and the core, and gRPC's headers are slow to optimise.
target_compile_options(e2e_test PRIVATE -O0)
