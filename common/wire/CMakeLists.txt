include(${PROJECT_SOURCE_DIR}/proto/find_grpc.cmake)

pairgate_messages(pairgate_wire_messages ROOT .. FILES wire/status_details)

# The conventions that both ends of a connection share, beyond the messages themselves.
pairgate_part(wire
  SOURCES address.cpp error_info.cpp library_log.cpp profile.cpp tuning.cpp value_count.cpp
  EXPORTS ALL
  USES pairgate_base gRPC::grpc++ protobuf::libprotobuf)
target_link_libraries(pairgate_wire PRIVATE pairgate_wire_messages)

find_package(absl CONFIG REQUIRED)
if(TARGET absl::log_sink_registry)
  target_compile_definitions(pairgate_wire PRIVATE PAIRGATE_ABSEIL_LOG)
  target_link_libraries(pairgate_wire PRIVATE absl::log_globals absl::log_initialize absl::log_sink
                        absl::log_sink_registry)
endif()
if(gRPC_VERSION VERSION_LESS 1.65)
  target_compile_definitions(pairgate_wire PRIVATE PAIRGATE_GRPC_LOG_HOOK)
endif()

add_subdirectory(connection)
add_subdirectory(token_list)
