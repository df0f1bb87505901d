find_package(absl CONFIG REQUIRED)

pairgate_part(toll_rules
  SOURCES accounts.cpp announcements.cpp billing.cpp bookkeeper.cpp callers.cpp cases.cpp
          context.cpp fields.cpp fleet.cpp payment.cpp periods.cpp reader_health.cpp
          recovery.cpp registration.cpp screening.cpp upload.cpp
          codes.cpp comparison.cpp lost_bills.cpp lost_enrolments.cpp lost_entries.cpp presenting.cpp
          receipt_key.cpp receipts.cpp scrubber.cpp signer_keys.cpp signer_names.cpp
  EXPORTS bookkeeper.hpp codes.hpp comparison.hpp context.hpp fields.hpp handlers.hpp receipt_key.hpp
          epoch_watch.hpp scrubber.hpp signer_keys.hpp signer_names.hpp steps.hpp
  USES pairgate_protocol pairgate_refusal pairgate_toll_store)
target_sources(pairgate_toll_rules PRIVATE admission.cpp catching_up.cpp rivals.cpp sighting_log.cpp
               token_verdicts.cpp)
target_link_libraries(pairgate_toll_rules PRIVATE pairgate_openssl pairgate_secrets pairgate_telemetry
                      absl::time)
