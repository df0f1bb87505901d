include(${PROJECT_SOURCE_DIR}/proto/find_grpc.cmake)
find_package(Boost 1.74 CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)

foreach(part refusal callers standard proxy http telemetry secrets tls admin deployment progress)
  add_subdirectory(${part})
endforeach()
add_subdirectory(transport)

# Runs any service's calls: it knows neither Pairgate's messages nor its mathematics.
pairgate_part(service
  SOURCES auditing.cpp budget.cpp call.cpp clock_guard.cpp dispatcher.cpp fair_queue.cpp
          freshness.cpp health.cpp host.cpp messages.cpp meters.cpp method.cpp pace.cpp
          parcel.cpp
          rate_limiter.cpp reflection.cpp rota.cpp system.cpp worker_pool.cpp
  EXPORTS auditing.hpp batch_thread.hpp budget.hpp clock_guard.hpp dispatcher.hpp fair_queue.hpp
          freshness.hpp host.hpp job.hpp limits.hpp messages.hpp meters.hpp method.hpp
          rate_limiter.hpp simple_job.hpp system.hpp worker_pool.hpp
  USES pairgate_callers pairgate_base pairgate_telemetry pairgate_tls pairgate_transport pairgate_wire)
target_link_libraries(pairgate_service PRIVATE pairgate_standard_schemas Boost::headers)

add_subdirectory(daemon)

# pairgate_proto_files(TARGET FOLDER)
#
# Defines PAIRGATE_PROTO_FILES for a table of RPCs, as the names of all the files in proto/FOLDER.
function(pairgate_proto_files target folder)
  set(root ${PROJECT_SOURCE_DIR}/proto)
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${root} ${root}/${folder}/*.proto)
  list(JOIN files "\",\"" names)
  target_compile_definitions(${target} PRIVATE PAIRGATE_PROTO_FILES="${names}")
endfunction()
