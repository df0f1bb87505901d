#include "connection/backoff.hpp"

#include <algorithm>
#include <random>
#include <thread>

namespace pairgate::wire {

using std::chrono::milliseconds;

std::optional<milliseconds> Backoff::next_wait(milliseconds hint,
                                               std::chrono::steady_clock::time_point now) {
  constexpr milliseconds widest_spread(2'000);
  if (!first_refusal_) first_refusal_ = now;
  if (now >= deadline_) return std::nullopt;
  const milliseconds left =
      std::min(timeout_ - std::chrono::ceil<milliseconds>(now - *first_refusal_),
               std::chrono::floor<milliseconds>(deadline_ - now));
  if (hint.count() <= 0 || hint > left) return std::nullopt;

  std::random_device random;
  const milliseconds jitter(
      std::uniform_int_distribution<milliseconds::rep>(0, spread_.count())(random));
  spread_ = std::min(2 * spread_, widest_spread);
  return std::min(hint + jitter, left);
}

bool Backoff::wait(milliseconds hint) {
  const std::optional<milliseconds> delay = next_wait(hint, std::chrono::steady_clock::now());
  if (delay) std::this_thread::sleep_for(*delay);
  return delay.has_value();
}

}  // namespace pairgate::wire
