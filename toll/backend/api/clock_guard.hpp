#pragma once

#include <cstdlib>
#include <mutex>
#include <optional>

#include "protocol/basics.hpp"

namespace pairgate::toll::backend {

// Notices the wall clock jumping, which could end a period for good. It is believed again once it
// is back, or has kept its new time for an hour. Safe to share between threads.
class ClockGuard {
 public:
  bool believes(Seconds wall, Seconds steady) {
    const std::scoped_lock lock(mutex_);
    const Seconds offset = wall - steady;
    const auto is_near = [&](Seconds other) { return std::abs(offset - other) <= 5 * minute; };
    if (!is_near(believed_.value_or(offset))) {
      if (!jump_ || !is_near(jump_->offset)) jump_ = {offset, steady};
      if (steady - jump_->since < hour) return false;
    }
    believed_ = offset;
    jump_.reset();
    return true;
  }

 private:
  struct Jump {
    Seconds offset;
    Seconds since;
  };

  std::mutex mutex_;
  std::optional<Seconds> believed_;
  std::optional<Jump> jump_;
};

}  // namespace pairgate::toll::backend
