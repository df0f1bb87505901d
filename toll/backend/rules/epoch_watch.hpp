#pragma once

#include <chrono>
#include <cstdint>
#include <mutex>
#include <utility>

namespace pairgate::toll::backend {

// Real time since this process first asked about a setback. Safe to share between threads.
class EpochWatch {
 public:
  std::int64_t seconds_in(std::int64_t epoch) {
    const auto now = std::chrono::steady_clock::now();
    const std::scoped_lock lock(mutex_);
    if (std::exchange(epoch_, epoch) != epoch) since_ = now;
    return std::chrono::floor<std::chrono::seconds>(now - since_).count();
  }

 private:
  std::mutex mutex_;
  std::int64_t epoch_ = 0;
  std::chrono::steady_clock::time_point since_;
};

}  // namespace pairgate::toll::backend
