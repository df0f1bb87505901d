# Calls go one way: api, then rules, then store.
foreach(part store rules api)
  add_subdirectory(${part})
endforeach()
