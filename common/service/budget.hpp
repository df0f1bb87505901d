#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <string>

namespace pairgate::service {

// A bound on the memory that waiting and running requests hold between them.
//
// No caller may hold more than is left free. So one alone gets half of it, two get a third each,
// and however hard they push, there is room for a newcomer.
class Budget {
  using Shares = std::map<std::string, std::size_t>;

  struct Refund {
    Shares::iterator share;
    std::size_t bytes;

    void operator()(Budget* budget) const {
      const std::scoped_lock lock(budget->mutex_);
      budget->held_ -= bytes;
      share->second -= bytes;
      if (share->second == 0) budget->shares_.erase(share);
    }
  };

 public:
  // Gives its bytes back when destroyed.
  using Lease = std::unique_ptr<Budget, Refund>;

  explicit Budget(std::size_t capacity) : capacity_(capacity) {}

  // Null if the bytes, at least one, do not fit. A request counts as half the budget at most, so
  // that none within the published limits is refused for ever, or shuts the others out.
  Lease lease(const std::string& caller, std::size_t bytes);

  std::size_t held() const {
    const std::scoped_lock lock(mutex_);
    return held_;
  }

 private:
  std::size_t capacity_;
  mutable std::mutex mutex_;
  std::size_t held_ = 0;
  Shares shares_;
};

}  // namespace pairgate::service
