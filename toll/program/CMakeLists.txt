find_package(absl CONFIG REQUIRED)

# The parsers of what people write, apart from the commands so that the fuzzer can link them.
pairgate_part(program
  SOURCES operator/cells.cpp operator/tariff_text.cpp reader/admission_line.cpp
  EXPORTS ALL
  USES pairgate_cmdline pairgate_protocol)
target_link_libraries(pairgate_program PRIVATE absl::strings absl::time ${UTF8PROC_LIBRARY})

add_executable(pairgate-toll main.cpp
  operator/books.cpp operator/earlier_rows.cpp operator/fleet.cpp operator/import.cpp
  operator/options.cpp operator/periods.cpp operator/recovery.cpp operator/views.cpp
  simulate/command.cpp
  vehicle/commands.cpp vehicle/drive.cpp vehicle/transmitter.cpp vehicle/trip.cpp
  reader/camera_feed.cpp reader/followed_file.cpp reader/receiver.cpp reader/run.cpp server/options.cpp)
target_link_libraries(pairgate-toll PRIVATE pairgate_program pairgate_toll_api pairgate_console
  pairgate_openssl pairgate_options pairgate_reader pairgate_simulator pairgate_sqlite
  pairgate_telemetry pairgate_vehicle pairgate_wire absl::strings Boost::headers)
target_compile_definitions(pairgate-toll PRIVATE PAIRGATE_VERSION="${PROJECT_VERSION}")
install(TARGETS pairgate-toll)
