#pragma once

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
                                   Time now);

 private:
  struct Account {
    double spent;
    Time updated;
  };

  std::mutex mutex_;
  std::map<std::string, Account> accounts_;
};

}  // namespace pairgate::service
