pairgate_part(callers
  SOURCES grants.cpp registry.cpp
  EXPORTS ALL
  USES pairgate_base pairgate_refusal)
