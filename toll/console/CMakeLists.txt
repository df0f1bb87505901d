pairgate_part(console
  SOURCES console.cpp gate.cpp http.cpp layout.cpp listener.cpp pages.cpp
  USES pairgate_protocol pairgate_wire)
target_link_libraries(pairgate_console PRIVATE pairgate_cli pairgate_keystore pairgate_load
                      Boost::headers OpenSSL::SSL)

# The program carries its style sheet as a string.
file(READ style.css style)
file(CONFIGURE OUTPUT style.css.inc CONTENT "R\"css(@style@)css\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS style.css)
target_include_directories(pairgate_console PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
