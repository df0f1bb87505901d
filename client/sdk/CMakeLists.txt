find_package(absl CONFIG REQUIRED)

# The protocol is linked privately: programs that use the SDK see no gRPC or protobuf header.
pairgate_part(sdk
  SOURCES admin.cpp aggregate.cpp async_pool.cpp batch.cpp client.cpp connection.cpp group.cpp
          ibe.cpp keys.cpp stream.cpp stream_call.cpp tokens.cpp wallet.cpp
  EXPORTS connection.hpp
  USES pairgate_blind pairgate_groups pairgate_ibe pairgate_bls pairgate_connection pairgate_holder
       pairgate_token_list)
target_link_libraries(pairgate_sdk PRIVATE pairgate_base pairgate_openssl pairgate_proto
                      pairgate_sqlite pairgate_wire absl::cleanup)
