# Not a CTest test, as it needs Rust: ./dev interop runs it once for each kernel.
add_executable(interop agreement.cpp honest_test.cpp spoiled_points.cpp spoiled_test.cpp
                       tokens_test.cpp)
target_link_libraries(interop PRIVATE pairgate_blind pairgate_peers pairgate_sdk
                                      pairgate_server_process)
set_target_properties(interop PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
# The time goes to the two libraries, and Catch2's macros are slow to optimise.
target_compile_options(interop PRIVATE -O0)
