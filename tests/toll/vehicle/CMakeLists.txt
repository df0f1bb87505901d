# Through the shared library, as an outside program links it.
add_executable(toll_vehicle_example ${PROJECT_SOURCE_DIR}/docs/examples/cpp/toll_vehicle.cpp)
target_link_libraries(toll_vehicle_example PRIVATE pairgate::sdk)

toll_script_test(toll_vehicle)
set_property(TEST toll_vehicle APPEND PROPERTY ENVIRONMENT
             TOLL_VEHICLE_EXAMPLE=$<TARGET_FILE:toll_vehicle_example>)
