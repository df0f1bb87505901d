#include "service/freshness.hpp"

#include <chrono>
#include <utility>

namespace pairgate::service {
namespace {

// These bound the load on the database, however many calls come.
constexpr std::chrono::milliseconds check_interval{1};
constexpr std::chrono::milliseconds failed_check_interval{50};
constexpr std::size_t max_waiting = 32'768;

void check_for(const std::function<void()>& check, std::vector<Freshness::Waiter> waiters) {
  const auto start = std::chrono::steady_clock::now();
  bool is_fresh = true;
  try {
    check();
  } catch (...) {
    is_fresh = false;  // the server's upkeep logs the cause
  }
  for (Freshness::Waiter& waiter : waiters) std::exchange(waiter, {})(is_fresh);
  std::this_thread::sleep_until(start + (is_fresh ? check_interval : failed_check_interval));
}

}  // namespace

Freshness::Freshness(std::function<void()> check)
    : thread_([this, check = std::move(check)](std::vector<Waiter> waiters) {
        waiting_ -= waiters.size();
        check_for(check, std::move(waiters));
      }) {}

void Freshness::await(Waiter waiter) {
  if (waiting_ >= max_waiting) {
    waiter(false);
    return;
  }
  ++waiting_;
  thread_.add({std::move(waiter)});
}

}  // namespace pairgate::service
