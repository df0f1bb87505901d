find_package(OpenSSL 3 REQUIRED COMPONENTS SSL)
find_package(PkgConfig REQUIRED)
pkg_check_modules(nghttp2 REQUIRED IMPORTED_TARGET libnghttp2)

# gRPC's wire protocol, as a server speaks it, within limits. It knows no method and no caller.
pairgate_part(transport
  SOURCES buffer.cpp connection.cpp framing.cpp headers.cpp link.cpp listener.cpp network_thread.cpp quota.cpp
          server.cpp session.cpp throttle.cpp tls_context.cpp
  EXPORTS buffer.hpp framing.hpp options.hpp quota.hpp server.hpp session.hpp stream.hpp
          throttle.hpp
  USES pairgate_base pairgate_proxy pairgate_telemetry pairgate_tls pairgate_wire Boost::headers)
target_link_libraries(pairgate_transport PRIVATE OpenSSL::SSL PkgConfig::nghttp2 absl::strings)
