#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "callers/registry.hpp"
#include "keys/key_ring.hpp"
#include "store/store.hpp"
#include "telemetry/audit_log.hpp"
#include "tls/certificates.hpp"

namespace pairgate::server {

// Keeps what is in memory in step with the disk, and knows why the server is not ready.
class Upkeep {
 public:
  // `certificates` is null with --insecure.
  Upkeep(store::Store& store, keys::KeyRing& keys, callers::Registry& callers,
         telemetry::AuditLog& audit, tls::Certificates* certificates)
      : store_(store), keys_(keys), callers_(callers), audit_(audit), certificates_(certificates) {}

  void load_keys();
  // Call it every second, from one thread. Returns whether the server is ready.
  bool check();
  // From now on the server is not ready.
  void report_stopping();

  // Takes up what another process has written, such as a restore, and then runs the action.
  void up_to_date(const std::function<void()>& action);
  // For service::Freshness, and so from one thread.
  void confirm(store::SharedStore& store);
  // Whether the last check could read the database.
  bool is_in_step() const { return is_in_step_; }
  // They name no key or file, since any caller may read them. The log does.
  std::vector<std::string> problems() const;

 private:
  void catch_up();
  void log_faults() const;
  void note(std::vector<std::string>& found, const std::string& problem,
            const std::string& cause) const;
  void publish(std::vector<std::string> problems);

  store::Store& store_;
  keys::KeyRing& keys_;
  callers::Registry& callers_;
  telemetry::AuditLog& audit_;
  tls::Certificates* certificates_;

  std::mutex storage_mutex_;
  bool stale_ = false;
  std::optional<std::int64_t> confirmed_;
  bool is_in_step_ = false;
  mutable std::mutex problems_mutex_;
  std::vector<std::string> problems_{"the keys are still loading"};
};

}  // namespace pairgate::server
