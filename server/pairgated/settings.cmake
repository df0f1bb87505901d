add_library(pairgate_settings STATIC settings.cpp settings_file.cpp)
target_include_directories(pairgate_settings PUBLIC ${CMAKE_CURRENT_LIST_DIR})
target_link_libraries(pairgate_settings
  PUBLIC pairgate_admin pairgate_callers pairgate_telemetry pairgate_tls pairgate_wire
  PRIVATE CLI11::CLI11)
target_compile_definitions(pairgate_settings PRIVATE PAIRGATE_VERSION="${PROJECT_VERSION}")
