#include "service/budget.hpp"

#include <algorithm>

namespace pairgate::service {

void Budget::recount(Share& share) {
  const std::size_t largest = share.working_sizes.empty() ? 0 : *share.working_sizes.rbegin();
  held_ -= share.held;
  share.held = share.waiting + std::min(share.working, most_begun_ * largest);
  held_ += share.held;
}

Budget::Lease Budget::lease(const std::string& caller, std::size_t waiting, std::size_t working) {
  waiting = std::min(waiting, capacity_ / 2);
  working = std::min(working, capacity_ / 2 - waiting);
  const std::scoped_lock lock(mutex_);
  const Refund refund{shares_.try_emplace(caller).first, waiting, working};
  Share& share = refund.share->second;
  share.waiting += waiting;
  share.working += working;
  if (working > 0) share.working_sizes.insert(working);
  recount(share);
  if (share.held + held_ <= capacity_) return {this, refund};
  give_back(refund);
  return {nullptr, {}};
}

void Budget::give_back(const Refund& refund) {
  Share& share = refund.share->second;
  share.waiting -= refund.waiting;
  share.working -= refund.working;
  if (refund.working > 0) share.working_sizes.erase(share.working_sizes.find(refund.working));
  recount(share);
  if (share.held == 0) shares_.erase(refund.share);
}

void Budget::Refund::operator()(Budget* budget) const {
  const std::scoped_lock lock(budget->mutex_);
  budget->give_back(*this);
}

bool Budget::is_roomy(const std::string& caller) const {
  const std::scoped_lock lock(mutex_);
  const auto found = shares_.find(caller);
  return found == shares_.end() || 3 * found->second.held + held_ <= capacity_;
}

}  // namespace pairgate::service
