find_package(absl CONFIG REQUIRED)

pairgate_part(backend
  SOURCES announcements.cpp callers.cpp cases.cpp deployment.cpp file_road.cpp fleet.cpp
          folder_store.cpp hearing.cpp ledger.cpp office.cpp partition_road.cpp payment.cpp
          periods.cpp postgres_schema.cpp postgres_store.cpp registration.cpp server.cpp
          services.cpp site.cpp transfer.cpp upload.cpp
  USES pairgate_deployment pairgate_protocol pairgate_sql pairgate_telemetry pairgate_wire)
target_link_libraries(pairgate_backend PRIVATE pairgate_admin pairgate_service absl::time)
