add_subdirectory(support)

pairgate_test(service_test
  SOURCES callers_test.cpp calls_test.cpp clock_guard_test.cpp daemon_test.cpp fairness_test.cpp
          transport_test.cpp worker_pool_test.cpp
  USES pairgate_daemon pairgate_server_process pairgate_standard_schemas pairgate_stubs)
# These tests compute nothing, and gRPC's headers are slow to optimise.
target_compile_options(service_test PRIVATE -O0)

# Apart, since they take over the process's log.
pairgate_test(service_ops_test
  SOURCES admin_profile_test.cpp problems_test.cpp secrets_test.cpp telemetry_test.cpp tls_test.cpp
  USES pairgate_admin pairgate_daemon pairgate_service_support)
target_compile_options(service_ops_test PRIVATE -O0)

pairgate_test(decoding_test SOURCES decoding_test.cpp
              USES pairgate_proto pairgate_service pairgate_toll_proto)
target_compile_options(decoding_test PRIVATE -O0)

pairgate_test(rota_test SOURCES rota_test.cpp USES pairgate_service)
