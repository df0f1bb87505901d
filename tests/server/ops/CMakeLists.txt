pairgate_test(ops_test
  SOURCES running_test.cpp settings_test.cpp
  USES pairgate_sdk pairgate_service_support pairgate_settings)
# These tests compute nothing.
target_compile_options(ops_test PRIVATE -O0)
