#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>

namespace pairgate::service {

// A bound on the memory that waiting and running requests hold between them.
//
// No caller may hold more than is left free. So one alone gets half of it, two get a third each,
// and however hard they push, there is room for a newcomer.
class Budget {
  struct Share {
    std::size_t held = 0;
    std::size_t waiting = 0;
    std::size_t working = 0;
    std::multiset<std::size_t> working_sizes;
  };
  using Shares = std::map<std::string, Share>;

  struct Refund {
    Shares::iterator share;
    std::size_t waiting;
    std::size_t working;

    void operator()(Budget* budget) const;
  };

 public:
  // Gives its bytes back when destroyed.
  using Lease = std::unique_ptr<Budget, Refund>;

  // Of one caller's requests, no more than `most_begun` are ever between their first slice and
  // their last.
  explicit Budget(std::size_t capacity, std::size_t most_begun = 1 << 20)
      : capacity_(capacity), most_begun_(most_begun) {}

  // For the bytes, at least one, that a request holds throughout, and those that it adds once it
  // has begun. Null if they do not fit. A request counts as half the budget at most, so that none
  // within the published limits is refused for ever, or shuts the others out.
  Lease lease(const std::string& caller, std::size_t waiting, std::size_t working = 0);
  // Whether the caller could hold twice what it does.
  bool is_roomy(const std::string& caller) const;

  std::size_t held() const {
    const std::scoped_lock lock(mutex_);
    return held_;
  }

 private:
  void recount(Share& share);
  void give_back(const Refund& refund);

  std::size_t capacity_;
  std::size_t most_begun_;
  mutable std::mutex mutex_;
  std::size_t held_ = 0;
  Shares shares_;
};

}  // namespace pairgate::service
