pairgate_part(callers
  SOURCES doubts.cpp grants.cpp registry.cpp
  EXPORTS ALL
  USES pairgate_base pairgate_refusal)
