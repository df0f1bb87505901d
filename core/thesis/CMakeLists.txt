pairgate_part(thesis SOURCES boneh_boyen.cpp scott.cpp tuple_verifier.cpp tuples.cpp waters.cpp
              USES pairgate_suites)
