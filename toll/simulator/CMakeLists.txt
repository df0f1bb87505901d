find_package(absl CONFIG REQUIRED)

pairgate_part(simulator
  SOURCES audit.cpp cheat.cpp operator.cpp pacer.cpp plan.cpp roadside.cpp servers.cpp
          simulator.cpp traffic.cpp truth.cpp
  EXPORTS simulator.hpp
  USES pairgate_protocol)
target_link_libraries(pairgate_simulator PRIVATE pairgate_reader pairgate_vehicle absl::cleanup)
