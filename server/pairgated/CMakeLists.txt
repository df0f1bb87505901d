include(settings.cmake)

add_executable(pairgated data_folder.cpp main.cpp maintenance.cpp serve.cpp token_upkeep.cpp
                         upkeep.cpp)
target_link_libraries(pairgated PRIVATE pairgate_base pairgate_services pairgate_settings
                      pairgate_store)
install(TARGETS pairgated)
