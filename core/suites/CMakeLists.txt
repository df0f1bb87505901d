pairgate_part(suites SOURCES faults.cpp suites.cpp types.cpp EXPORTS ALL USES pairgate_engines)
