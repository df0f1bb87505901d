add_executable(pairgated main.cpp options.cpp)
target_link_libraries(pairgated PRIVATE pairgate_services CLI11::CLI11 spdlog::spdlog)
# CLI11 is slow to optimise, and runs once.
set_source_files_properties(options.cpp PROPERTIES COMPILE_OPTIONS -O0)
