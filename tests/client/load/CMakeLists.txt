# The benchmark uses this too.
pairgate_part(vitals EXPORTS ALL SOURCES vitals.cpp USES pairgate_load pairgate_server_process)
target_link_libraries(pairgate_vitals PRIVATE pairgate_proto pairgate_wire)
target_compile_options(pairgate_vitals PRIVATE -O0)

pairgate_test(load_test
  SOURCES parts_test.cpp run_test.cpp scripted_verifier.cpp
  USES pairgate_cli pairgate_load pairgate_vitals pairgate_stubs pairgate_wire)
target_compile_options(load_test PRIVATE -O0)
