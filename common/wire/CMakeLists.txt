include(${PROJECT_SOURCE_DIR}/proto/find_grpc.cmake)

# The conventions that both ends of a connection share, beyond the messages themselves.
pairgate_part(wire SOURCES address.cpp error_info.cpp profile.cpp tuning.cpp
              USES pairgate_base gRPC::grpc++ protobuf::libprotobuf)

add_subdirectory(token_list)
