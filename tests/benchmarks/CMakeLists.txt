add_executable(bench
  blind_key.cpp curves.cpp database.cpp disk.cpp in_process.cpp issuance.cpp main.cpp overload.cpp
  race.cpp races.cpp redemption.cpp report.cpp stages.cpp startup.cpp thesis_table.cpp
  toll_month.cpp toll_store.cpp workload.cpp)
target_link_libraries(bench PRIVATE pairgate_blind pairgate_load pairgate_peers pairgate_stubs
                                    pairgate_store pairgate_vitals pairgate_wire pairgate_toll_store
                                    pairgate_reader pairgate_site pairgate_vehicle
                                    pairgate_core_support)
target_compile_definitions(bench PRIVATE PAIRGATE_PROGRAM="$<TARGET_FILE:pairgate>"
  PAIRGATE_FIRST_SAMPLE="${PROJECT_SOURCE_DIR}/tests/compat/samples/tokens/1")
add_dependencies(bench pairgate)
set_target_properties(bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
