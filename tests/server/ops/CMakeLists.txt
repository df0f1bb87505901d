pairgate_test(ops_test
  SOURCES admin_profile_test.cpp running_test.cpp settings_test.cpp support.cpp telemetry_test.cpp
          tls_test.cpp
  USES pairgate_admin pairgate_server_process pairgate_settings pairgate_sdk)
# These tests compute nothing.
target_compile_options(ops_test PRIVATE -O0)
