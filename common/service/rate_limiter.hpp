#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>

namespace pairgate::service {

// Holds each caller to so many items a second, with a burst of some seconds' worth. A request
// larger than that passes when the whole burst is unspent, and leaves a debt.
class RateLimiter {
 public:
  using Time = std::chrono::steady_clock::time_point;

  // Past this many, those who have spent least are forgiven.
  static constexpr std::size_t max_accounts = 1 << 15;

  RateLimiter() = default;
  explicit RateLimiter(std::chrono::seconds burst) : burst_(burst) {}

  // Returns zero, and charges the items; or else how long until they would pass. `rate` is not 0.
  std::chrono::milliseconds charge(const std::string& caller, std::uint32_t rate, std::size_t items,
                                   Time now);
  // Charges them even if they would not pass.
  void owe(const std::string& caller, std::uint32_t rate, std::size_t items, Time now);
  // For items that were charged, and then never worked on.
  void refund(const std::string& caller, std::size_t items);

  std::size_t accounts() const;

 private:
  struct Account {
    double spent;
    std::uint32_t rate;
    Time updated;

    double spent_at(Time now) const;
  };

  static constexpr std::size_t first_sweep = 64;

  void sweep(Time now);

  std::chrono::duration<double> burst_{1};
  mutable std::mutex mutex_;
  std::map<std::string, Account> accounts_;
  std::size_t next_sweep_ = first_sweep;  // a number of accounts
};

}  // namespace pairgate::service
