#include "service/rate_limiter.hpp"

#include <algorithm>

namespace pairgate::service {

std::chrono::milliseconds RateLimiter::charge(const std::string& caller, std::uint32_t rate,
                                              std::size_t items, Time now) {
  using Seconds = std::chrono::duration<double>;
  const std::scoped_lock lock(mutex_);
  Account& account = accounts_.try_emplace(caller, Account{0, now}).first->second;
  now = std::max(now, account.updated);
  account.spent = std::max(0.0, account.spent - rate * Seconds(now - account.updated).count());
  account.updated = now;

  const double excess = account.spent + std::min<double>(static_cast<double>(items), rate) - rate;
  if (excess > 0) return std::chrono::ceil<std::chrono::milliseconds>(Seconds(excess / rate));
  account.spent += static_cast<double>(items);
  return {};
}

}  // namespace pairgate::service
