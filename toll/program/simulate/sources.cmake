target_sources(pairgate-toll PRIVATE simulate/command.cpp simulate/options.cpp)
