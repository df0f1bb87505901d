# A test may include any of the product's headers.
get_property(parts GLOBAL PROPERTY PAIRGATE_PARTS)
include_directories(${parts})

add_subdirectory(support)
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES
  ${CMAKE_CURRENT_SOURCE_DIR}/support/state_folder.cmake)

# Runs the command after it beside a PostgreSQL of its own, which the tests then use.
set(with_postgres python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/support/postgres.py)

# pairgate_test(NAME SOURCES file... [USES target...] [LABEL label] [POSTGRES only|too | SLOW_APART])
#
# One Catch2 program, build/tests/bin/NAME, run by CTest as one test. With POSTGRES too, the test
# NAME_postgres runs it again, but for the cases that are tagged [sqlite]. With SLOW_APART,
# the cases that are tagged [slow] are the test NAME_slow.
function(pairgate_test name)
  cmake_parse_arguments(TEST "SLOW_APART" "LABEL;POSTGRES" "SOURCES;USES" ${ARGN})
  add_executable(${name} ${TEST_SOURCES})
  target_link_libraries(${name} PRIVATE pairgate_support ${TEST_USES})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  set(tests ${name})
  if(TEST_POSTGRES STREQUAL only)
    add_test(NAME ${name} COMMAND ${with_postgres} $<TARGET_FILE:${name}>)
  elseif(TEST_SLOW_APART)
    add_test(NAME ${name} COMMAND ${name} "~[slow]")
    add_test(NAME ${name}_slow COMMAND ${name} "[slow]")
    list(APPEND tests ${name}_slow)
  else()
    add_test(NAME ${name} COMMAND ${name})
  endif()
  if(TEST_POSTGRES STREQUAL too)
    add_test(NAME ${name}_postgres COMMAND ${with_postgres} $<TARGET_FILE:${name}> "~[sqlite]")
    list(APPEND tests ${name}_postgres)
  endif()
  set_tests_properties(${tests} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900 LABELS "${TEST_LABEL}")
endfunction()

add_subdirectory(variants)
add_subdirectory(common)
add_subdirectory(core)
add_subdirectory(secrecy)

if(NOT PAIRGATE_CORE_ONLY)
  add_subdirectory(e2e)
  add_subdirectory(peers)
  add_subdirectory(interop)
  add_subdirectory(server)
  add_subdirectory(client)
  add_subdirectory(toll)
  add_subdirectory(compat)
  add_subdirectory(replicas)
  add_subdirectory(theft)
  add_subdirectory(faults)
  add_subdirectory(limits)
  add_subdirectory(guards)
  add_subdirectory(benchmarks)
  add_subdirectory(demo)
  add_subdirectory(docs)
  add_subdirectory(build)
  add_subdirectory(fuzz)
  add_subdirectory(races)
endif()
