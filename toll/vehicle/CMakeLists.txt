pairgate_part(vehicle SOURCES file.cpp road.cpp vehicle.cpp visit.cpp
              USES pairgate_protocol pairgate_wire)
target_link_libraries(pairgate_vehicle PRIVATE pairgate_sqlite)
