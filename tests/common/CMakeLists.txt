add_subdirectory(base)
add_subdirectory(sql)

if(NOT PAIRGATE_CORE_ONLY)
  add_subdirectory(html)
  add_subdirectory(http)
  add_subdirectory(wire)
  add_subdirectory(service)
endif()
