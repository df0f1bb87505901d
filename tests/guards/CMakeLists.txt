# Debian's own Python, for which python3-grpcio and python3-protobuf are built.
add_test(NAME guards_test COMMAND /usr/bin/python3 -B -m unittest discover
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(guards_test PROPERTIES TIMEOUT 1500
  ENVIRONMENT "PAIRGATE_PROGRAMS=${PROJECT_BINARY_DIR}/bin")
