#include "service/budget.hpp"

#include <algorithm>

namespace pairgate::service {

Budget::Lease Budget::lease(const std::string& caller, std::size_t bytes) {
  bytes = std::min(bytes, capacity_ / 2);
  const std::scoped_lock lock(mutex_);
  const auto found = shares_.find(caller);
  const std::size_t own = found == shares_.end() ? 0 : found->second;
  if ((own + bytes) + (held_ + bytes) > capacity_) return {nullptr, {}};

  const auto share = shares_.try_emplace(caller).first;
  share->second += bytes;
  held_ += bytes;
  return {this, {share, bytes}};
}

}  // namespace pairgate::service
