target_sources(pairgate-toll PRIVATE reader/options.cpp)
