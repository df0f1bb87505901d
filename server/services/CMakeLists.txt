pairgate_part(services
  SOURCES administration.cpp aggregate_job.cpp caller_service.cpp info_service.cpp key_service.cpp
          sign_job.cpp signing_service.cpp slicing.cpp verification_service.cpp verify_job.cpp
          version_search.cpp
  USES pairgate_keys pairgate_proto pairgate_runtime pairgate_schemes)
target_compile_definitions(pairgate_services PUBLIC PAIRGATE_VERSION="${PROJECT_VERSION}")
# These calls wait on the disk, and are slow to optimise.
set_source_files_properties(caller_service.cpp key_service.cpp PROPERTIES COMPILE_OPTIONS -O0)
