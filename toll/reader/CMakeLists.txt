pairgate_part(reader
  SOURCES inbox.cpp judge.cpp plate_keys.cpp queue.cpp reader.cpp sightings.cpp
  EXPORTS reader.hpp
  USES pairgate_protocol)
target_link_libraries(pairgate_reader PRIVATE pairgate_sqlite)
