find_package(OpenSSL 3 REQUIRED)

# The protocol is linked privately: programs that use the SDK see no gRPC or protobuf header.
pairgate_part(sdk
  SOURCES admin.cpp advice.cpp aggregate.cpp async_pool.cpp backoff.cpp batch.cpp channels.cpp
          client.cpp connection.cpp credentials.cpp endpoint.cpp group.cpp ibe.cpp keys.cpp
          resolver.cpp stream.cpp stream_call.cpp tokens.cpp
          wallet/file.cpp wallet/issuing.cpp wallet/lock.cpp wallet/seed.cpp wallet/wallet.cpp
  USES pairgate_blind pairgate_groups pairgate_ibe pairgate_bls pairgate_token_list)
target_link_libraries(pairgate_sdk PRIVATE pairgate_base pairgate_proto
                      pairgate_sqlite pairgate_wire OpenSSL::Crypto)
