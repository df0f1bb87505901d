// Who pays for a call that needs no login: the unit whose key it shows, or else its address.
// Nothing here holds a unit and an address for longer than their call, or logs either.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "protocol/basics.hpp"
#include "service/rate_limiter.hpp"
#include "toll_api/driver_rates.hpp"

namespace pairgate::toll::backend {

// The digests of the keys that the books have lately accepted. Safe to share between threads.
class KnownUnits {
 public:
  // It holds from one to two generations of the units that called last.
  static constexpr std::size_t generation = 1 << 15;

  // Asking counts as a call.
  bool knows(const Digest& unit);
  void remember(const Digest& unit);

 private:
  void add(const Digest& unit);

  std::mutex mutex_;
  std::set<Digest> newer_;
  std::set<Digest> older_;
};

// The keys and codes that the books have just refused. It forgets each after a moment, since any
// process may enrol a unit. Safe to share between threads.
class WrongGuesses {
 public:
  using Time = std::chrono::steady_clock::time_point;

  static constexpr std::chrono::seconds lifetime{1};
  static constexpr std::size_t capacity = 1 << 14;

  bool has(const Digest& guess, Time now);
  void add(const Digest& guess, Time now);

 private:
  std::mutex mutex_;
  std::map<Digest, Time> refused_at_;
};

// What a request says of its sender, and what it may cost.
struct DriverCall {
  enum class Proof {
    none,
    key,
    key_or_receipt,  // an honest unit may send it with a key that the books have lost
    code,            // which says nothing yet of the key that comes with it
  };

  bool asks_for_key() const { return proof != Proof::none; }

  std::string method;
  std::string address;
  std::string connection;
  Proof proof = Proof::none;
  std::optional<Digest> unit{};   // if its key is well formed
  std::optional<Digest> guess{};  // of that key, with the code if it has one
  std::size_t items = 1;
  std::size_t items_if_refused = 1;  // for its key
};

// Safe to share between threads.
class DriverBudgets {
 public:
  class Charge;

  explicit DriverBudgets(DriverRates rates) : rates_(rates) {}

 private:
  void charge_unit(const std::string& name, std::size_t items);
  void charge_stranger(const DriverCall& call);

  const DriverRates rates_;
  KnownUnits known_;
  WrongGuesses wrong_;
  service::RateLimiter units_{std::chrono::seconds(30)};
  service::RateLimiter addresses_{std::chrono::seconds(10)};
  service::RateLimiter connections_{std::chrono::seconds(4)};
};

// One call's. Its functions throw RATE_LIMITED.
class DriverBudgets::Charge {
 public:
  // Reads no database. A key that is not known yet is charged by begin(), so that wrong keys from
  // an address never get a right one refused. Only one that is malformed, or was found wrong a
  // moment ago, is charged here, so that a flood of those reaches no worker.
  Charge(DriverBudgets& budgets, DriverCall call);
  // A unit does not pay for a call that never began, as when the queue was full.
  ~Charge();
  Charge(const Charge&) = delete;
  Charge& operator=(const Charge&) = delete;

  // For Job::Plan: empty for a stranger.
  std::string holder() const { return is_known_ ? unit_name_ : ""; }
  // Of whoever has the key, enrolled or not.
  const std::string& unit_name() const { return unit_name_; }

  // On a worker, before any other work. `is_accepted` asks the books about the key or the code.
  void begin(const std::function<bool(const Digest&)>& is_accepted);
  // The rules have answered it.
  void succeed();

 private:
  DriverBudgets& budgets_;
  const DriverCall call_;
  std::string unit_name_;
  bool is_known_ = false;
  bool has_begun_ = false;
  bool has_address_paid_ = false;
};

}  // namespace pairgate::toll::backend
