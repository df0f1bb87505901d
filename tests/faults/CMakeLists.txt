foreach(suite addresses bad_days failover faults)
  add_test(NAME ${suite}_test COMMAND ${PAIRGATE_PYTHON} -B -m unittest test_${suite}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${suite}_test PROPERTIES TIMEOUT 900 ENVIRONMENT
    "PYTHONPATH=${PROJECT_BINARY_DIR}/python:${PROJECT_SOURCE_DIR}/tests/support;PAIRGATE_PROGRAMS=${PROJECT_BINARY_DIR}/bin")
endforeach()
