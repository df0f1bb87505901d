pairgate_test(server_test
  SOURCES jobs_test.cpp slicing_test.cpp
  USES pairgate_server_process pairgate_services pairgate_store)
# The work is done in the libraries, and gRPC's headers are slow to optimise.
target_compile_options(server_test PRIVATE -O0)

add_subdirectory(keys)
add_subdirectory(ops)
add_subdirectory(setbacks)
add_subdirectory(store)
