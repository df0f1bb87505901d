#pragma once

#include <exception>
#include <string>

#include "refusal/refusal.hpp"
#include "telemetry/audit_log.hpp"

namespace pairgate::service {

// As the audit log words it. `error` is null for a success.
inline std::string outcome_of(const std::exception_ptr& error) {
  if (!error) return "ok";
  try {
    std::rethrow_exception(error);
  } catch (const Refusal& refusal) {
    return refusal.reason();
  } catch (...) {
    return "INTERNAL_ERROR";
  }
}

// Throws unless the use is on record, and then throws its own error, if it had one.
inline void record_use(telemetry::AuditLog& audit, telemetry::AuditEvent use,
                       const std::exception_ptr& error) {
  use.outcome = outcome_of(error);
  audit.record({&use, 1}, telemetry::AuditLog::Durability::written);
  if (error) std::rethrow_exception(error);
}

}  // namespace pairgate::service
