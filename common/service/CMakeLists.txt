include(${PROJECT_SOURCE_DIR}/proto/find_grpc.cmake)
find_package(Boost 1.74 CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)

foreach(part refusal callers standard http telemetry tls admin deployment)
  add_subdirectory(${part})
endforeach()

# Runs any service's calls: it knows neither Pairgate's messages nor its mathematics.
pairgate_part(service
  SOURCES call.cpp commit_line.cpp dispatcher.cpp freshness.cpp health.cpp host.cpp messages.cpp
          system.cpp tls_credentials.cpp turn_queue.cpp worker_pool.cpp
  USES pairgate_callers pairgate_base pairgate_telemetry pairgate_tls pairgate_wire)
target_link_libraries(pairgate_service PRIVATE
                      pairgate_standard_schemas Boost::headers gRPC::grpc++_reflection)
