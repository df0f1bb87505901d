pairgate_part(reader SOURCES judge.cpp queue.cpp reader.cpp USES pairgate_protocol pairgate_wire)
target_link_libraries(pairgate_reader PRIVATE pairgate_sqlite)
