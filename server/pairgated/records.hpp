#pragma once

#include <functional>
#include <mutex>
#include <optional>

#include "callers/registry.hpp"
#include "daemon/problems.hpp"
#include "keys/key_ring.hpp"
#include "store/store.hpp"

namespace pairgate::server {

// Keeps the keys and callers in memory in step with the database.
class Records {
 public:
  Records(store::Store& store, keys::KeyRing& keys, callers::Registry& callers)
      : store_(store), keys_(keys), callers_(callers) {}

  void load_keys();
  // Returns whether the database could be read.
  bool check(service::Problems& problems);
  // Takes up what another process has written, such as a restore, and then runs the action.
  void up_to_date(const std::function<void()>& action);
  // For service::Freshness, and so from one thread.
  void confirm(store::SharedStore& store);

 private:
  void catch_up();
  void log_faults() const;

  store::Store& store_;
  keys::KeyRing& keys_;
  callers::Registry& callers_;

  std::mutex storage_mutex_;
  bool stale_ = false;
  std::optional<std::int64_t> confirmed_;
};

}  // namespace pairgate::server
