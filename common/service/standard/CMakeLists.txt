# Standard schemas. Reflection finds whatever is linked, so grpcurl can show an error's details.
set(generated_root ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated_root})

set(generated_sources)
foreach(name error_details health)
  set(stem ${generated_root}/standard/${name})
  add_custom_command(
    OUTPUT ${stem}.pb.h ${stem}.pb.cc
    COMMAND protobuf::protoc --proto_path=${CMAKE_CURRENT_SOURCE_DIR}/.. --cpp_out=${generated_root}
            standard/${name}.proto
    DEPENDS ${name}.proto
    COMMENT "Generating C++ from ${name}.proto"
    VERBATIM)
  list(APPEND generated_sources ${stem}.pb.cc)
endforeach()

add_library(pairgate_standard_schemas STATIC ${generated_sources})
target_include_directories(pairgate_standard_schemas SYSTEM PUBLIC ${generated_root})
target_link_libraries(pairgate_standard_schemas PUBLIC protobuf::libprotobuf)
target_compile_options(pairgate_standard_schemas PRIVATE -w)
set_target_properties(pairgate_standard_schemas PROPERTIES UNITY_BUILD OFF)
