#include "service/auditing.hpp"

#include "refusal/refusal.hpp"

namespace pairgate::service {

using Durability = telemetry::AuditLog::Durability;

std::string outcome_of(const std::exception_ptr& error) {
  if (!error) return "ok";
  try {
    std::rethrow_exception(error);
  } catch (const Refusal& refusal) {
    return refusal.reason();
  } catch (...) {
    return "INTERNAL_ERROR";
  }
}

void record_use(telemetry::AuditLog& audit, telemetry::AuditEvent use,
                const std::exception_ptr& error) {
  use.outcome = outcome_of(error);
  audit.record({&use, 1}, Durability::written);
  if (error) std::rethrow_exception(error);
}

std::string audited_change(telemetry::AuditLog& audit, telemetry::AuditEvent event,
                           const Change& change) {
  event.outcome = "started";
  audit.record({&event, 1}, Durability::synced);

  std::string response;
  std::exception_ptr error;
  try {
    response = change(event);
  } catch (...) {
    error = std::current_exception();
  }

  event.outcome = outcome_of(error);
  try {
    audit.record({&event, 1}, Durability::written);
  } catch (const Refusal&) {
    // The change stands, so its caller must not hear that it failed.
    audit.record_later(event);
  }
  if (error) std::rethrow_exception(error);
  return response;
}

}  // namespace pairgate::service
