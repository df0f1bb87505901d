include(../proto/find_grpc.cmake)
find_package(Boost 1.74 CONFIG REQUIRED)
find_package(CLI11 2 CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)

add_subdirectory(keys)
add_subdirectory(store)
add_subdirectory(services)
add_subdirectory(pairgated)
