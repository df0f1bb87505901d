pairgate_part(thesis
  SOURCES boneh_boyen.cpp scott.cpp tuple_verifier.cpp tuples.cpp waters.cpp
  EXPORTS ALL
  USES pairgate_suites)
