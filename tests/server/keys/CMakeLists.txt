# The work is done in the libraries and the server.
add_compile_options(-O0)

pairgate_test(keys_test
  SOURCES merge_test.cpp renewal_test.cpp ring_test.cpp running_test.cpp sealing_test.cpp store_test.cpp
  USES pairgate_sdk pairgate_server_process pairgate_store)
