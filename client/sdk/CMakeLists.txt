# The protocol is linked privately: programs that use the SDK see no gRPC or protobuf header.
pairgate_part(sdk SOURCES aggregate.cpp batch.cpp client.cpp connection.cpp stream.cpp stream_call.cpp
              USES pairgate_schemes)
target_link_libraries(pairgate_sdk PRIVATE pairgate_proto pairgate_wire)
