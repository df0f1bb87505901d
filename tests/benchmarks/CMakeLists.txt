add_executable(bench main.cpp overload.cpp races.cpp report.cpp pairing.cpp startup.cpp workload.cpp)
target_link_libraries(bench PRIVATE pairgate_load pairgate_peers pairgate_store pairgate_vitals
                                    pairgate_wire)
set_target_properties(bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
