foreach(part refusal callers standard telemetry tls)
  add_subdirectory(${part})
endforeach()

# Runs any service's calls: it knows neither Pairgate's messages nor its mathematics.
pairgate_part(runtime
  SOURCES dispatcher.cpp host.cpp messages.cpp stream_call.cpp system.cpp unary_call.cpp
          worker_pool.cpp
  USES pairgate_wire)
target_link_libraries(pairgate_runtime PRIVATE
                      pairgate_standard_schemas Boost::headers gRPC::grpc++_reflection spdlog::spdlog)
