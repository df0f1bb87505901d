pairgate_part(reader
  SOURCES inbox.cpp judge.cpp kept.cpp plate_keys.cpp plates.cpp queue.cpp queue_file.cpp
          reader.cpp runs.cpp sightings.cpp
  EXPORTS reader.hpp
  USES pairgate_protocol)
target_link_libraries(pairgate_reader PRIVATE pairgate_service pairgate_sqlite)
