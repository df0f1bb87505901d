target_sources(pairgate-toll PRIVATE simulate/options.cpp)
