#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>

namespace pairgate::service {

// Holds each caller to so many items a second, with a burst of one second's worth. A request larger
// than that passes when the whole burst is unspent, and leaves a debt.
class RateLimiter {
 public:
  using Time = std::chrono::steady_clock::time_point;

  // Returns zero, and charges the items; or else how long until they would pass.
  std::chrono::milliseconds charge(const std::string& caller, std::uint32_t rate, std::size_t items,
                                   Time now) {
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

 private:
  struct Account {
    double spent;
    Time updated;
  };

  std::mutex mutex_;
  std::map<std::string, Account> accounts_;
};

}  // namespace pairgate::service
