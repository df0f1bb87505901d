find_package(CLI11 2 CONFIG REQUIRED)

# Apart from the readers, which need no gRPC.
pairgate_part(options
  SOURCES command.cpp program.cpp
  EXPORTS ALL
  USES pairgate_cmdline pairgate_connection)
target_link_libraries(pairgate_options PRIVATE pairgate_ibe_api pairgate_token_list pairgate_wire
                      CLI11::CLI11)
