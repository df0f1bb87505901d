find_package(OpenSSL 3 REQUIRED)

pairgate_part(console
  SOURCES accounts.cpp cases.cpp chart.cpp console.cpp evidence.cpp form.cpp gate.cpp health.cpp
          identity.cpp layout.cpp overview.cpp page_request.cpp pages.cpp recovery.cpp
  EXPORTS console.hpp
  USES pairgate_protocol pairgate_wire)
target_link_libraries(pairgate_console PRIVATE pairgate_cmdline pairgate_html pairgate_http
                      pairgate_openssl pairgate_password pairgate_tls OpenSSL::SSL)
# One group, since each would read the toll's messages again.
set_target_properties(pairgate_console PROPERTIES UNITY_BUILD_BATCH_SIZE 0)

# The program carries its style sheet as a string.
file(READ style.css style)
file(CONFIGURE OUTPUT style.css.inc CONTENT "R\"css(@style@)css\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS style.css)
target_include_directories(pairgate_console PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
