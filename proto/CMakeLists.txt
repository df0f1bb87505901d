include(find_grpc.cmake)

# pairgate_messages(TARGET [STUBS] ROOT folder FILES name...)
#
# The library of the messages in each ROOT/name.proto, included as "name.pb.h". With STUBS, that of
# gRPC's stubs for them, as "name.grpc.pb.h".
function(pairgate_messages target)
  cmake_parse_arguments(PROTO STUBS ROOT FILES ${ARGN})
  cmake_path(ABSOLUTE_PATH PROTO_ROOT NORMALIZE)
  set(generated ${PROJECT_BINARY_DIR}/generated)
  file(MAKE_DIRECTORY ${generated})
  set(kind pb)
  set(generator --cpp_out=${generated})
  if(PROTO_STUBS)
    set(kind grpc.pb)
    set(generator --grpc_out=${generated}
                  --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>)
  endif()

  add_library(${target} STATIC)
  foreach(name ${PROTO_FILES})
    add_custom_command(
      OUTPUT ${generated}/${name}.${kind}.h ${generated}/${name}.${kind}.cc
      COMMAND protobuf::protoc --proto_path=${PROTO_ROOT} ${generator} ${name}.proto
      DEPENDS ${PROTO_ROOT}/${name}.proto
      COMMENT "Generating ${name}.${kind}.cc"
      VERBATIM)
    target_sources(${target} PRIVATE ${generated}/${name}.${kind}.cc)
  endforeach()
  target_include_directories(${target} SYSTEM PUBLIC ${generated})
  target_link_libraries(${target} PUBLIC protobuf::libprotobuf)
  target_compile_options(${target} PRIVATE -w)
  # Every file of messages uses the same local names, so they cannot be grouped.
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${PROTO_STUBS})
endfunction()

pairgate_messages(pairgate_proto ROOT . FILES
  pairgate/v1/callers pairgate/v1/group pairgate/v1/ibe pairgate/v1/info pairgate/v1/keys
  pairgate/v1/signing pairgate/v1/tokens pairgate/v1/verification)
target_link_libraries(pairgate_proto PUBLIC gRPC::grpc++)

pairgate_messages(pairgate_toll_proto ROOT . FILES
  pairgate/toll/v1/accounts pairgate/toll/v1/operator pairgate/toll/v1/payment
  pairgate/toll/v1/registration pairgate/toll/v1/schedule pairgate/toll/v1/verify)

# Our programs make and serve calls by their descriptors. Only tests use stubs, as outsiders would.
if(PAIRGATE_TESTS)
  pairgate_messages(pairgate_stubs STUBS ROOT .
                    FILES pairgate/v1/info pairgate/v1/tokens pairgate/v1/verification)
  target_link_libraries(pairgate_stubs PUBLIC pairgate_proto)
endif()
