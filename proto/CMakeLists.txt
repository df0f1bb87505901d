include(find_grpc.cmake)

set(generated_root ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated_root})

set(generated_sources)
foreach(name callers group ibe info keys signing tokens verification)
  set(stem ${generated_root}/pairgate/v1/${name})
  add_custom_command(
    OUTPUT ${stem}.pb.h ${stem}.pb.cc ${stem}.grpc.pb.h ${stem}.grpc.pb.cc
    COMMAND protobuf::protoc --proto_path=${CMAKE_CURRENT_SOURCE_DIR}
            --cpp_out=${generated_root} --grpc_out=${generated_root}
            --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>
            ${CMAKE_CURRENT_SOURCE_DIR}/pairgate/v1/${name}.proto
    DEPENDS pairgate/v1/${name}.proto
    COMMENT "Generating C++ from ${name}.proto"
    VERBATIM)
  list(APPEND generated_sources ${stem}.pb.cc ${stem}.grpc.pb.cc)
  # Every file of messages uses the same local names, so they cannot be grouped.
  set_source_files_properties(${stem}.pb.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endforeach()

add_library(pairgate_proto STATIC ${generated_sources})
target_include_directories(pairgate_proto SYSTEM PUBLIC ${generated_root})
target_link_libraries(pairgate_proto PUBLIC gRPC::grpc++ protobuf::libprotobuf)
target_compile_options(pairgate_proto PRIVATE -w)

# The toll's calls are made by name, so it needs no stubs.
set(generated_sources)
foreach(name accounts operator payment registration schedule verify)
  set(stem ${generated_root}/pairgate/toll/v1/${name})
  add_custom_command(
    OUTPUT ${stem}.pb.h ${stem}.pb.cc
    COMMAND protobuf::protoc --proto_path=${CMAKE_CURRENT_SOURCE_DIR} --cpp_out=${generated_root}
            ${CMAKE_CURRENT_SOURCE_DIR}/pairgate/toll/v1/${name}.proto
    DEPENDS pairgate/toll/v1/${name}.proto
    COMMENT "Generating C++ from toll's ${name}.proto"
    VERBATIM)
  list(APPEND generated_sources ${stem}.pb.cc)
endforeach()

add_library(pairgate_toll_proto STATIC ${generated_sources})
target_include_directories(pairgate_toll_proto SYSTEM PUBLIC ${generated_root})
target_link_libraries(pairgate_toll_proto PUBLIC protobuf::libprotobuf)
target_compile_options(pairgate_toll_proto PRIVATE -w)
set_target_properties(pairgate_toll_proto PROPERTIES UNITY_BUILD OFF)
