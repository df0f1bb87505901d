#pragma once

#include <chrono>
#include <optional>

namespace pairgate::service {

// Whether the wall clock can be trusted with a step that cannot be undone: it must have kept pace
// with the steady clock for an hour.
class ClockWatch {
 public:
  struct Reading {
    std::chrono::sys_seconds now;
    bool has_jumped = false;  // since the last reading
    bool is_trusted = false;
  };

  // A simulated clock is meant to jump.
  explicit ClockWatch(bool is_simulated) : is_simulated_(is_simulated) {}

  Reading read(std::chrono::sys_seconds now, std::chrono::steady_clock::time_point steady) {
    using namespace std::chrono_literals;
    if (is_simulated_) return {now, false, true};
    const auto offset = now.time_since_epoch() -
                        std::chrono::floor<std::chrono::seconds>(steady.time_since_epoch());
    const bool has_jumped = offset_ && std::chrono::abs(offset - *offset_) > 5min;
    if (has_jumped || !offset_) even_since_ = steady;
    offset_ = offset;
    return {now, has_jumped, steady - even_since_ >= 1h};
  }

 private:
  bool is_simulated_;
  std::optional<std::chrono::seconds> offset_;
  std::chrono::steady_clock::time_point even_since_;
};

}  // namespace pairgate::service
