pairgate_part(groups SOURCES batch.cpp curve.cpp layout.cpp tasks.cpp USES pairgate_engines pairgate_suites)
