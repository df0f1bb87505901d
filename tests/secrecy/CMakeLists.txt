# Not CTest tests: ./dev constant-time runs the first under Valgrind, and ./dev timing the second.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
foreach(program constant_time timing)
  add_executable(${program} EXCLUDE_FROM_ALL ${program}.cpp)
  target_link_libraries(${program} PRIVATE pairgate_core_support)
endforeach()
