find_package(CLI11 2 CONFIG REQUIRED)

# What makes a program of the runtime: its settings, its assembly and its upkeep.
pairgate_part(daemon
  SOURCES daemon.cpp problems.cpp secret_commands.cpp settings.cpp
  EXPORTS ALL
  USES pairgate_service)
target_link_libraries(pairgate_daemon PRIVATE pairgate_admin CLI11::CLI11)
