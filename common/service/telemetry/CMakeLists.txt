# prometheus-cpp's own CMake configuration also asks for a web server and curl, which are not used.
find_library(PROMETHEUS_LIBRARY prometheus-cpp-core REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)

pairgate_part(telemetry
  SOURCES append_file.cpp audit_log.cpp format.cpp http_endpoint.cpp library_logs.cpp log.cpp
          metrics.cpp
          sparing_log.cpp
  EXPORTS audit_log.hpp http_endpoint.hpp log.hpp metrics.hpp sparing_log.hpp
  USES pairgate_http pairgate_refusal pairgate_wire)
target_link_libraries(pairgate_telemetry PRIVATE pairgate_base Boost::headers spdlog::spdlog
                      ${PROMETHEUS_LIBRARY} ${UTF8PROC_LIBRARY})
