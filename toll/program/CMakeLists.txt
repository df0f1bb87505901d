pairgate_part(program USES pairgate_cli pairgate_protocol pairgate_wire CLI11::CLI11)

add_executable(pairgate-toll main.cpp)
target_link_libraries(pairgate-toll PRIVATE pairgate_program pairgate_toll_api pairgate_console
                      pairgate_reader pairgate_simulator pairgate_telemetry pairgate_vehicle)
target_compile_definitions(pairgate-toll PRIVATE PAIRGATE_VERSION="${PROJECT_VERSION}")
install(TARGETS pairgate-toll)

foreach(group operator reader server simulate vehicle)
  include(${group}/sources.cmake)
endforeach()
