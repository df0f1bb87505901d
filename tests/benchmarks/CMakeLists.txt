add_executable(bench main.cpp races.cpp report.cpp pairing.cpp workload.cpp)
target_link_libraries(bench PRIVATE pairgate_peers pairgate_sdk pairgate_server_process)
set_target_properties(bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
