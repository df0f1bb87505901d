include(${PROJECT_SOURCE_DIR}/proto/find_grpc.cmake)

pairgate_messages(pairgate_wire_messages ROOT .. FILES wire/status_details)

# The conventions that both ends of a connection share, beyond the messages themselves.
pairgate_part(wire
  SOURCES address.cpp error_info.cpp profile.cpp tuning.cpp value_count.cpp
  EXPORTS ALL
  USES pairgate_base gRPC::grpc++ protobuf::libprotobuf)
target_link_libraries(pairgate_wire PRIVATE pairgate_wire_messages)

add_subdirectory(connection)
add_subdirectory(token_list)
