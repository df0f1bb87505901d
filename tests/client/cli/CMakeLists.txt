pairgate_part(cli_support EXPORTS ALL SOURCES program.cpp reading.cpp
              USES pairgate_cli pairgate_server_process pairgate_support)
target_compile_definitions(pairgate_cli_support PRIVATE PAIRGATE_PROGRAM="$<TARGET_FILE:pairgate>")

pairgate_test(cli_unit_tests
  SOURCES csv_test.cpp json_test.cpp limits_test.cpp pipeline_test.cpp
  USES pairgate_cli_support)

find_package(OpenSSL 3 REQUIRED)
pairgate_test(cli_program_tests SOURCES admin_test.cpp lab_test.cpp program_test.cpp verify_test.cpp
              USES pairgate_cli_support OpenSSL::Crypto)
target_compile_options(cli_program_tests PRIVATE -O0)
target_compile_definitions(cli_program_tests PRIVATE PAIRGATE_VERSION="${PROJECT_VERSION}")
add_dependencies(cli_program_tests pairgate pairgated)

pairgate_test(cli_vector_tests SOURCES vectors_test.cpp USES pairgate_cli_support OpenSSL::Crypto)
add_dependencies(cli_vector_tests pairgate pairgated)
