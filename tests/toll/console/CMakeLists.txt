pairgate_test(toll_console_gate SOURCES gate_test.cpp USES pairgate_console)

add_executable(console_alone alone.cpp)
target_link_libraries(console_alone PRIVATE pairgate_console)
set_target_properties(console_alone PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

toll_script_test(toll_console)

add_test(NAME toll_console_browser
  COMMAND ${PAIRGATE_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/in_browser.py)
# Its traffic comes from the roadside of the reader's tests.
set(helpers
  ${PROJECT_SOURCE_DIR}/tests/toll:${PROJECT_SOURCE_DIR}/tests/toll/reader:${PROJECT_SOURCE_DIR}/tests/support)
set_tests_properties(toll_console_browser PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900
  ENVIRONMENT "PYTHONPATH=${helpers};PAIRGATE_PROGRAMS=${PROJECT_BINARY_DIR}/bin")
