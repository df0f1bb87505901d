pairgate_part(services
  SOURCES aggregate_job.cpp info_service.cpp slicing.cpp verification_service.cpp verify_job.cpp
  USES pairgate_proto pairgate_runtime pairgate_schemes)
target_compile_definitions(pairgate_services PUBLIC PAIRGATE_VERSION="${PROJECT_VERSION}")
