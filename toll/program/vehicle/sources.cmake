target_sources(pairgate-toll PRIVATE vehicle/commands.cpp vehicle/drive.cpp vehicle/options.cpp
                                     vehicle/trip.cpp)
