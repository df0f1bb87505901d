# Standard schemas. Reflection finds whatever is linked, so grpcurl can show an error's details.
pairgate_messages(pairgate_standard_schemas ROOT ..
                  FILES standard/error_details standard/health standard/reflection)

# Reflection's v1 differs from v1alpha only in the name of its package.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS reflection.proto)
file(READ reflection.proto schema)
string(REPLACE "grpc.reflection.v1alpha" "grpc.reflection.v1" schema "${schema}")
file(CONFIGURE OUTPUT reflection_v1.proto CONTENT "${schema}" @ONLY)
pairgate_messages(pairgate_reflection_v1 ROOT ${CMAKE_CURRENT_BINARY_DIR}/..
                  FILES standard/reflection_v1)
target_link_libraries(pairgate_standard_schemas PUBLIC pairgate_reflection_v1)
