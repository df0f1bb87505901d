find_package(absl CONFIG REQUIRED)

pairgate_part(backend
  SOURCES announcements.cpp callers.cpp cases.cpp fleet.cpp hearing.cpp ledger.cpp office.cpp
          payment.cpp periods.cpp registration.cpp road.cpp server.cpp services.cpp site.cpp
          store.cpp upload.cpp
  USES pairgate_protocol pairgate_storage pairgate_telemetry pairgate_wire)
target_link_libraries(pairgate_backend PRIVATE pairgate_admin pairgate_runtime absl::time)
