add_subdirectory(sdk)
add_subdirectory(load)
add_subdirectory(cli)
