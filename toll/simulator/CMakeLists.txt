pairgate_part(simulator
  SOURCES audit.cpp cheat.cpp operator.cpp pacer.cpp plan.cpp roadside.cpp servers.cpp simulator.cpp
          traffic.cpp truth.cpp
  USES pairgate_protocol pairgate_reader pairgate_vehicle)
