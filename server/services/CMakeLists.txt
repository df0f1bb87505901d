pairgate_part(services
  SOURCES administration.cpp aggregate_job.cpp allowance.cpp caller_service.cpp group_service.cpp
          ibe_service.cpp info_service.cpp issue_job.cpp key_service.cpp open_items.cpp
          redeem_job.cpp rpc_table.cpp sign_job.cpp signing_service.cpp sliced_job.cpp slicing.cpp
          token_service.cpp verification_service.cpp verify_job.cpp version_search.cpp
  EXPORTS operations.hpp services.hpp
  USES pairgate_groups pairgate_ibe pairgate_keys pairgate_proto pairgate_service pairgate_bls)
target_compile_definitions(pairgate_services PUBLIC PAIRGATE_VERSION="${PROJECT_VERSION}")
pairgate_proto_files(pairgate_services pairgate/v1)
