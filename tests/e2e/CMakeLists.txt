pairgate_part(server_process SOURCES child_process.cpp server_process.cpp)
target_compile_definitions(pairgate_server_process PRIVATE
                           PAIRGATE_SERVER_PROGRAM="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/pairgated")
