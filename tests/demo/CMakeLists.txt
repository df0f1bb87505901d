find_package(Threads REQUIRED)

# It takes one file from the test support, so that the demo does not wait for Catch2 to compile.
add_executable(demo_signatures signatures.cpp ../support/hex.cpp)
target_include_directories(demo_signatures PRIVATE ${PROJECT_BINARY_DIR}/parts/support)
target_link_libraries(demo_signatures PRIVATE pairgate_bls Threads::Threads)
set_target_properties(demo_signatures PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
