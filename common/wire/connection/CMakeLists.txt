# The calling end of a connection, to pairgated or to a toll. No server needs it.
pairgate_part(connection
  SOURCES advice.cpp backoff.cpp channels.cpp connection.cpp credentials.cpp endpoint.cpp
          resolver.cpp unary_call.cpp
  EXPORTS backoff.hpp channels.hpp connection.hpp credentials.hpp endpoint.hpp resolver.hpp
          unary_call.hpp)
# Privately, so that those who want only the public header see none of gRPC's.
target_link_libraries(pairgate_connection PRIVATE pairgate_openssl pairgate_wire)
