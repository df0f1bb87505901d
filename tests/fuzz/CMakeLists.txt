# One program holds every target.
add_library(fuzz_targets STATIC EXCLUDE_FROM_ALL
  audit_logs.cpp
  broadcasts.cpp ciphertexts.cpp group_tasks.cpp harness.cpp input_files.cpp keystores.cpp
  lab_rows.cpp marks.cpp
  points.cpp proxies.cpp requests.cpp sessions.cpp
  tariffs.cpp timelock_files.cpp verdicts.cpp wallets.cpp)
target_link_libraries(fuzz_targets PUBLIC pairgate_cli pairgate_console pairgate_keystore
                      pairgate_program pairgate_sdk pairgate_service pairgate_sqlite
                      pairgate_toll_api)
target_link_libraries(fuzz_targets PUBLIC pairgate_progress pairgate_proxy)
target_link_libraries(fuzz_targets PUBLIC pairgate_toll_rules)
target_include_directories(fuzz_targets PRIVATE ..)

if(NOT PAIRGATE_FUZZ)
  # Other builds keep the library only so that clang-tidy has its flags.
  return()
endif()

# The targets' own branches are no guide to the fuzzer, but points.cpp has a copy of the decoder.
target_compile_options(fuzz_targets PRIVATE -O0 -fno-sanitize=fuzzer-no-link,undefined)
set_source_files_properties(points.cpp PROPERTIES
                            COMPILE_OPTIONS "-O1;-fsanitize=fuzzer-no-link,undefined")
foreach(messages proto standard_schemas toll_proto wire_messages)
  target_compile_options(pairgate_${messages} PRIVATE -O0 -fno-sanitize=all)
endforeach()

# Before version 15, Clang cannot compile a coroutine with the check of functions' types.
if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS 15)
  foreach(part bls groups services suites thesis toll_rules)
    target_compile_options(pairgate_${part} PRIVATE -fno-sanitize=function)
  endforeach()
endif()

# The engines are not instrumented. They are linked first, so that their copies of inline functions
# are the ones that are kept.
set(engines)
foreach(curve Bls12_381 AltBn128 Bls24_509)
  list(APPEND engines $<TARGET_OBJECTS:portable_${curve}>)
  if(PAIRGATE_X86_64)
    list(APPEND engines $<TARGET_OBJECTS:adx_${curve}>)
  endif()
endforeach()
add_executable(fuzz ${engines})
target_link_libraries(fuzz PRIVATE fuzz_targets)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer LINKER:--gc-sections,-z,start-stop-gc)
set_target_properties(fuzz PROPERTIES LINKER_LANGUAGE CXX
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
