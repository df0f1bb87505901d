target_sources(pairgate-toll PRIVATE reader/camera.cpp reader/options.cpp reader/run.cpp)
