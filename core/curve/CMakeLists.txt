pairgate_part(curve SOURCES lattice.cpp EXPORTS ALL USES pairgate_tower)
