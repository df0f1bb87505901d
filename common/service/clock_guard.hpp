#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>

namespace pairgate::service {

// A server's wall clock, and how far it can be trusted with a step that cannot be undone. It has
// jumped when it moves over five minutes against the steady clock. Safe to share between threads.
class ClockGuard {
 public:
  using SteadyTime = std::chrono::steady_clock::time_point;

  struct Trust {
    // False from a jump until the clock is back, or has kept its new time for an hour.
    bool is_believed;
    // It has not jumped, either way, in an hour of this process's life.
    bool is_steady;
    // What it shows now has been believed for an hour.
    bool is_long_believed;
  };

  // With a file, the time is the seconds since 1970 that it holds: it is meant to jump, and is
  // always trusted. Throws std::invalid_argument if the file holds no such number at first.
  explicit ClockGuard(const std::filesystem::path& clock_file = {});

  std::chrono::sys_seconds now() const;
  // For a time that now() has just given. A jump is logged.
  Trust judge(std::chrono::sys_seconds wall, SteadyTime steady = std::chrono::steady_clock::now());

 private:
  // The wall clock less the steady one, and when it last changed by a jump.
  struct Offset {
    std::chrono::seconds value;
    SteadyTime since;
  };

  std::function<std::int64_t()> simulated_;
  std::mutex mutex_;
  std::optional<Offset> latest_;
  Offset believed_{};
};

}  // namespace pairgate::service
