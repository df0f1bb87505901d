pairgate_part(sql EXPORTS ALL USES pairgate_base)

add_subdirectory(sqlite)
if(NOT PAIRGATE_CORE_ONLY AND NOT SKBUILD)
  add_subdirectory(postgres)
endif()
