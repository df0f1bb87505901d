find_package(absl CONFIG REQUIRED)

pairgate_part(toll_rules
  SOURCES accounts.cpp announcements.cpp bookkeeper.cpp callers.cpp cases.cpp context.cpp fleet.cpp
          ledger.cpp payment.cpp periods.cpp registration.cpp screening.cpp upload.cpp
  USES pairgate_protocol pairgate_refusal pairgate_toll_store)
target_link_libraries(pairgate_toll_rules PRIVATE pairgate_telemetry absl::time)
