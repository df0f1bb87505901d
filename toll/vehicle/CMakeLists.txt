pairgate_part(vehicle
  SOURCES driving.cpp file.cpp issuing.cpp receipts.cpp session.cpp settling.cpp vehicle.cpp
  EXPORTS parts.hpp
  USES pairgate_protocol)
target_link_libraries(pairgate_vehicle PRIVATE pairgate_sqlite)
