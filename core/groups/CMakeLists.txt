pairgate_part(groups
  SOURCES batch.cpp curve.cpp layout.cpp tasks.cpp
  EXPORTS access.hpp cost.hpp
  USES pairgate_engines pairgate_suites)
