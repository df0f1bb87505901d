#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "keys/ledger.hpp"
#include "store/soundness.hpp"

namespace pairgate::store {

// Looks for damage, on a thread and a connection of its own. The first pass goes at full speed, and
// spends wait for it. Later ones take about 2% of the time. No step holds a snapshot for long.
class Scrub {
 public:
  // What it needs of a store. The functions may throw, but for the last two.
  struct Subject {
    // Nothing that it gives may come from a cache of the store's.
    std::function<sql::Database()> connect;
    Writer write;
    // After the scrub has rewritten an SQLite file.
    std::function<void()> after_rewrite{};
    std::function<bool()> is_known_damaged;
    // No spend may commit once this has returned.
    std::function<void(const std::string& cause)> report_damage;
  };

  // While one lasts, the scrub holds no snapshot. It must not be made under a lock of the store's.
  class Pause {
   public:
    explicit Pause(Scrub& scrub);
    Pause(const Pause&) = delete;
    Pause& operator=(const Pause&) = delete;
    ~Pause();

   private:
    Scrub& scrub_;
  };

  explicit Scrub(Subject subject) : subject_(std::move(subject)) {}

  // Until then, as in a command that spends nothing, the clearance is granted.
  void start();
  // It does not wait. Spends that still wait for their clearance are refused.
  void stop();
  // Withdraws the clearance until a new pass has ended.
  void doubt();

  const keys::Clearance& clearance() const { return clearance_; }
  void await_clearance(std::chrono::milliseconds patience);
  // Why spends have no clearance, if the check keeps failing. It is for the log.
  std::optional<std::string> failure() const;
  // When a pass last found nothing wrong, or 0.
  std::int64_t checked_time() const { return checked_time_; }

 private:
  struct Abandoned {};

  void work();
  void attempt();
  void pass(sql::Database& database);
  void add_checksums(sql::Database& database);
  void check_file(sql::Database& database);
  void check_keys(sql::Database& database);
  void read(sql::Database& database, const std::function<void()>& action);
  void step(const std::function<void()>& action);
  void rest(std::chrono::steady_clock::duration time);
  bool goes_on();
  void begin_pass();
  void grant();
  void fail(const std::string& cause);

  const Subject subject_;
  keys::Clearance clearance_;
  std::atomic<std::int64_t> checked_time_ = 0;

  std::mutex stepping_;
  std::atomic<int> pauses_ = 0;
  std::atomic<bool> is_stopping_ = false;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  bool is_started_ = false;
  bool is_doubted_ = false;  // since this pass began
  int failures_ = 0;         // in a row
  std::string failure_;

  // The thread's own.
  bool was_interrupted_ = false;
  bool has_tried_rewrite_ = false;
  std::jthread thread_;
};

}  // namespace pairgate::store
