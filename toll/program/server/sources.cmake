target_sources(pairgate-toll PRIVATE server/options.cpp)
