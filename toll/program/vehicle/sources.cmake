target_sources(pairgate-toll PRIVATE vehicle/options.cpp)
