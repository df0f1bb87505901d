// The time by which a reader destroys plates. A clock that leaps ahead must not take them all.
#pragma once

#include <filesystem>
#include <optional>

#include "protocol/basics.hpp"
#include "service/clock_guard.hpp"

namespace pairgate::toll::reader {

// Safe to share between threads.
class ErasingClock {
 public:
  struct Reading {
    Seconds passed = 0;  // has surely come
    bool is_now = false;
  };

  // It remembers in the folder. A simulated clock is meant to jump, and is always trusted.
  ErasingClock(const std::filesystem::path& folder, bool is_simulated) {
    if (!is_simulated) guard_.emplace(folder, false);
  }

  Reading read(Seconds now) {
    if (!guard_) return {now, true};
    guard_->tend();
    const service::ClockGuard::Reading reading = guard_->read();
    return {reading.passed.time_since_epoch().count(), reading.is_trusted()};
  }

  // A server that trusts its own clock vouches for one that agrees with it.
  void compare(Seconds now, Seconds server_time) {
    if (guard_ && std::abs(now - server_time) <= minute && !guard_->read().is_trusted())
      guard_->trust();
  }

 private:
  std::optional<service::ClockGuard> guard_;
};

}  // namespace pairgate::toll::reader
