add_library(pairgate_settings STATIC settings.cpp)
target_include_directories(pairgate_settings PUBLIC .)
target_link_libraries(pairgate_settings PUBLIC pairgate_daemon PRIVATE CLI11::CLI11)
target_compile_definitions(pairgate_settings PRIVATE PAIRGATE_VERSION="${PROJECT_VERSION}")

add_executable(pairgated data_folder.cpp main.cpp kept_authority.cpp maintenance.cpp records.cpp restore_report.cpp
                         secret_commands.cpp serve.cpp server_key.cpp setback_watch.cpp
                         token_upkeep.cpp)
target_link_libraries(pairgated PRIVATE pairgate_services pairgate_settings pairgate_store)
install(TARGETS pairgated)
