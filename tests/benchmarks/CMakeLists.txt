add_executable(bench
  blind_key.cpp disk.cpp issuance.cpp main.cpp overload.cpp pairing.cpp race.cpp races.cpp
  redemption.cpp report.cpp startup.cpp thesis_table.cpp toll_month.cpp toll_store.cpp workload.cpp)
target_link_libraries(bench PRIVATE pairgate_blind pairgate_load pairgate_peers pairgate_proto
                                    pairgate_store pairgate_vitals pairgate_wire pairgate_backend
                                    pairgate_reader pairgate_site pairgate_vehicle)
set_target_properties(bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
