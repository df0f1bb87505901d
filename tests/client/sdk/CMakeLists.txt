pairgate_test(sdk_test
  SOURCES connection_test.cpp mock_server.cpp replicas_test.cpp splitting_test.cpp stream_test.cpp
  USES pairgate_sdk pairgate_stubs pairgate_wire)
# These tests compute nothing, and gRPC's headers are slow to optimise.
target_compile_options(sdk_test PRIVATE -O0)
