# pairgate_part(NAME [SOURCES file...] [USES target...])
#
# Makes the current folder the library pairgate_NAME. Its headers are included as "NAME/file.hpp",
# through a link that only its dependents have on their path, so a wrong include fails to build.
function(pairgate_part name)
  cmake_parse_arguments(PART "" "" "SOURCES;USES" ${ARGN})
  if(PART_SOURCES)
    add_library(pairgate_${name} STATIC ${PART_SOURCES})
    set(scope PUBLIC)
  else()
    add_library(pairgate_${name} INTERFACE)
    set(scope INTERFACE)
  endif()

  set(root ${PROJECT_BINARY_DIR}/parts/${name})
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${name} SYMBOLIC)
  target_include_directories(pairgate_${name} ${scope} ${root})
  if(IS_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/include)
    target_include_directories(pairgate_${name} ${scope} ${CMAKE_CURRENT_SOURCE_DIR}/include)
  endif()
  target_link_libraries(pairgate_${name} ${scope} ${PART_USES})
endfunction()
