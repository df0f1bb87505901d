#pragma once

#include <atomic>
#include <cstddef>
#include <vector>

#include "daemon/problems.hpp"
#include "store/store.hpp"
#include "telemetry/audit_log.hpp"
#include "telemetry/metrics.hpp"

namespace pairgate::server {

// Tells the operator of setbacks and damage, whichever process found them: in the log, the audit
// log, the problems and the metrics.
class SetbackWatch {
 public:
  SetbackWatch(store::Store& store, telemetry::AuditLog& audit, telemetry::Metrics& metrics);

  // Each second, from one thread.
  void check(service::Problems& problems);

 private:
  void announce(const store::Condition& condition);

  store::Store& store_;
  telemetry::AuditLog& audit_;
  std::atomic<std::size_t> suspended_ = 0;
  std::atomic<bool> is_damaged_ = false;
  // Those that are audited, though the database may not yet say so.
  std::vector<store::Setback> announced_;
};

}  // namespace pairgate::server
