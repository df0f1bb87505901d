pairgate_part(callers SOURCES grants.cpp registry.cpp USES pairgate_base pairgate_refusal)
