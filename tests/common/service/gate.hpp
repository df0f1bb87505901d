#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <mutex>

namespace pairgate::test {

// Holds threads until it is opened. Every wait gives up in the end, so a failing test cannot hang.
class Gate {
 public:
  void pass() {
    std::unique_lock lock(mutex_);
    ++arrivals_;
    changed_.notify_all();
    changed_.wait_for(lock, 2 * patience, [this] { return open_; });
  }

  void open() {
    const std::scoped_lock lock(mutex_);
    open_ = true;
    changed_.notify_all();
  }

  [[nodiscard]] bool reached_by(std::size_t count) {
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, patience, [&] { return arrivals_ >= count; });
  }

  std::size_t arrivals() {
    const std::scoped_lock lock(mutex_);
    return arrivals_;
  }

 private:
  static constexpr std::chrono::seconds patience{30};

  std::mutex mutex_;
  std::condition_variable changed_;
  std::size_t arrivals_ = 0;
  bool open_ = false;
};

}  // namespace pairgate::test
