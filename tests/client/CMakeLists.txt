add_subdirectory(sdk)
add_subdirectory(cli)
add_subdirectory(load)
