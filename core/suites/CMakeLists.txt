find_package(absl CONFIG REQUIRED)

pairgate_part(suites SOURCES faults.cpp suites.cpp types.cpp USES pairgate_engines)
target_link_libraries(pairgate_suites PRIVATE absl::strings)
