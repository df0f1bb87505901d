find_package(CLI11 2 CONFIG REQUIRED)

add_subdirectory(keys)
add_subdirectory(store)
add_subdirectory(services)
add_subdirectory(pairgated)
