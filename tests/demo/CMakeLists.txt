find_package(Threads REQUIRED)

add_executable(demo_signatures signatures.cpp)
target_link_libraries(demo_signatures PRIVATE pairgate_bls Threads::Threads)
set_target_properties(demo_signatures PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
