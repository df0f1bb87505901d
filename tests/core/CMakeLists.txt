set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

add_subdirectory(test_kernels)

# The tests' own code need not be fast, and its templates are slow to optimise.
add_compile_options($<IF:$<BOOL:${PAIRGATE_SANITIZE}>,-Og,-O1>)
set_source_files_properties(blind/blind_test.cpp ibe/ibe_test.cpp
  vectors/blind_and_timelock_test.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_library(pairgate_core_support STATIC support/curves.cpp support/engines.cpp support/points.cpp)
target_link_libraries(pairgate_core_support PUBLIC pairgate_blind pairgate_groups pairgate_ibe
  $<TARGET_NAME_IF_EXISTS:pairgate_library> pairgate_support pairgate_test_kernels
  ${GMPXX_LIBRARY} ${GMP_LIBRARY})
target_include_directories(pairgate_core_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
# They take minutes under an emulator or a sanitizer.
option(PAIRGATE_PLAIN_ENGINES "Test the vector kernels' engines on plain arrays" ON)
if(PAIRGATE_PLAIN_ENGINES)
  target_sources(pairgate_core_support PRIVATE support/plain_engine.cpp)
  target_compile_definitions(pairgate_core_support PUBLIC PAIRGATE_PLAIN_ENGINES)
endif()

pairgate_test(core_vectors_test LABEL core USES pairgate_core_support
  SOURCES vectors/arithmetic_test.cpp vectors/blind_and_timelock_test.cpp vectors/curves_test.cpp
          vectors/hashing_test.cpp vectors/signatures_test.cpp)

pairgate_test(core_arithmetic_test LABEL core USES pairgate_core_support
  SOURCES field/kernels_test.cpp kernels/dispatch_test.cpp pairing/definition_test.cpp
          tower/tower_test.cpp)

pairgate_test(core_groups_test LABEL core USES pairgate_core_support
  SOURCES curve/encoding_test.cpp curve/group_test.cpp curve/membership_test.cpp
          hash/hash_test.cpp pairing/laws_test.cpp)

pairgate_test(core_schemes_test SLOW_APART LABEL core USES pairgate_core_support
  SOURCES bls/batch_test.cpp blind/blind_test.cpp ibe/ibe_test.cpp bls/key_test.cpp
          bls/verify_test.cpp bls/wiping_test.cpp)
# The longest starts first.
set_tests_properties(core_schemes_test PROPERTIES COST 100)

pairgate_test(core_curves_test LABEL core USES pairgate_core_support
  SOURCES curves/counts_test.cpp curves/handles_test.cpp curves/kernels_test.cpp
          curves/laws_test.cpp engines/types_test.cpp)

pairgate_test(core_pari_test LABEL core USES pairgate_core_support SOURCES curves/pari_test.cpp)
target_compile_definitions(core_pari_test PRIVATE PAIRGATE_ORACLE="${CMAKE_CURRENT_SOURCE_DIR}/curves/oracle.gp")

pairgate_test(core_suites_test LABEL core USES pairgate_core_support
  SOURCES groups/group_test.cpp suites/suites_test.cpp thesis/thesis_test.cpp)

pairgate_test(core_steps_test LABEL core USES pairgate_bls pairgate_groups SOURCES bls/steps_test.cpp)

pairgate_test(core_heap_test LABEL core USES pairgate_core_support SOURCES engines/heap_test.cpp)

pairgate_test(core_openssl_test LABEL core USES pairgate_openssl SOURCES openssl/aead_test.cpp)

add_executable(core_exit_test bls/exit_test.cpp)
target_link_libraries(core_exit_test PRIVATE pairgate_bls)
add_test(NAME core_exit_test COMMAND core_exit_test)
set_tests_properties(core_exit_test PROPERTIES LABELS core)

add_test(NAME core_forced_kernel_test COMMAND core_arithmetic_test "dispatch*")
set_tests_properties(core_forced_kernel_test PROPERTIES
  LABELS core ENVIRONMENT PAIRGATE_KERNEL=portable)

if(PAIRGATE_X86_64)
  target_sources(core_arithmetic_test PRIVATE field/pairs_test.cpp)
  add_library(ifma_field OBJECT field/ifma_field.cpp)
  target_link_libraries(ifma_field PRIVATE pairgate_core_support)
  pairgate_isolate(core_arithmetic_test ifma_field pairgate_check_ifma_field)

  add_test(NAME core_isolation_test COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/kernels/isolation_test.sh
    $<TARGET_PROPERTY:pairgate_engines,BINARY_DIR> $<TARGET_FILE:pairgate_curve>
    $<TARGET_FILE:pairgate_bls> $<TARGET_FILE:pairgate_engines> $<TARGET_FILE:pairgate_suites>
    $<TARGET_FILE:pairgate_rsa> $<TARGET_FILE:pairgate_thesis>
    $<TARGET_FILE:pairgate_hash> $<TARGET_FILE:pairgate_kernels>)
  set_tests_properties(core_isolation_test PROPERTIES LABELS core)
endif()

add_subdirectory(keystore)
add_subdirectory(lab)
