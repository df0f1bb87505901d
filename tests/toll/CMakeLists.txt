# toll_script_test(NAME [LAUNCHER...]): the Python tests of the current folder, on the real programs.
function(toll_script_test name)
  add_test(NAME ${name} COMMAND ${ARGN} ${PAIRGATE_PYTHON} -B -m unittest discover
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set(helpers ${PROJECT_SOURCE_DIR}/tests/toll:${PROJECT_SOURCE_DIR}/tests/support)
  set_tests_properties(${name} PROPERTIES TIMEOUT 900
    ENVIRONMENT "PYTHONPATH=${helpers};PAIRGATE_PROGRAMS=${PROJECT_BINARY_DIR}/bin")
endfunction()

foreach(suite site api backend vehicle receipts reader operator console setbacks system)
  add_subdirectory(${suite})
endforeach()
