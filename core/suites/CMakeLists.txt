pairgate_part(suites SOURCES faults.cpp suites.cpp types.cpp USES pairgate_engines)
