target_sources(pairgate-toll PRIVATE operator/options.cpp)
