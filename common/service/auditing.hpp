#pragma once

#include <exception>
#include <functional>
#include <string>

#include "telemetry/audit_log.hpp"

namespace pairgate::service {

// As the audit log words it. `error` is null for a success.
std::string outcome_of(const std::exception_ptr& error);

// Audit::each_use. Throws unless the use is on record, and then throws its own error, if any.
void record_use(telemetry::AuditLog& audit, telemetry::AuditEvent use,
                const std::exception_ptr& error);

// Makes a change, returns the encoded response, and may amend the event for the second record.
using Change = std::function<std::string(telemetry::AuditEvent&)>;

// Audit::each_change.
std::string audited_change(telemetry::AuditLog& audit, telemetry::AuditEvent event,
                           const Change& change);

}  // namespace pairgate::service
