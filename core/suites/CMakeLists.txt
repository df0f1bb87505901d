pairgate_part(suites SOURCES faults.cpp key_form.cpp suites.cpp types.cpp EXPORTS ALL USES pairgate_engines)
