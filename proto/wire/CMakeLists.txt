# The conventions that both ends of a connection share, beyond the messages themselves.
pairgate_part(wire SOURCES address.cpp error_info.cpp text.cpp tuning.cpp
              USES gRPC::grpc++ protobuf::libprotobuf)

find_package(tomlplusplus 3 CONFIG REQUIRED)
target_sources(pairgate_wire PRIVATE profile.cpp suggestion.cpp toml_file.cpp)
target_link_libraries(pairgate_wire PRIVATE pairgate_files tomlplusplus::tomlplusplus)
