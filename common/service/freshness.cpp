#include "service/freshness.hpp"

#include <chrono>
#include <utility>

namespace pairgate::service {
namespace {

// These bound the load on the database, however many calls come.
constexpr std::chrono::milliseconds check_interval{1};
constexpr std::chrono::milliseconds failed_check_interval{50};

}  // namespace

Freshness::~Freshness() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_one();
  thread_.join();
}

void Freshness::await(Waiter waiter) {
  const std::scoped_lock lock(mutex_);
  waiting_.push_back(std::move(waiter));
  changed_.notify_one();
}

bool Freshness::try_check() const noexcept {
  try {
    check_();
    return true;
  } catch (...) {
    return false;  // the server's upkeep logs the cause
  }
}

void Freshness::work() {
  for (;;) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return stopping_ || !waiting_.empty(); });
    if (waiting_.empty()) return;
    std::vector<Waiter> group = std::exchange(waiting_, {});
    lock.unlock();

    const auto start = std::chrono::steady_clock::now();
    const bool is_fresh = try_check();
    for (Waiter& waiter : group) std::exchange(waiter, {})(is_fresh);
    std::this_thread::sleep_until(start + (is_fresh ? check_interval : failed_check_interval));
  }
}

}  // namespace pairgate::service
