pairgate_test(tokens_test POSTGRES too
  SOURCES async_test.cpp damaged_wallet_test.cpp issuing_test.cpp list_test.cpp redeeming_test.cpp
          restore_test.cpp
  USES pairgate_blind pairgate_stubs pairgate_sdk pairgate_server_process pairgate_sqlite
       pairgate_wire)
# The work is done in the server and the SDK.
target_compile_options(tokens_test PRIVATE -O0)
