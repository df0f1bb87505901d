#include "transport/quota.hpp"

#include <algorithm>

namespace pairgate::transport {

std::size_t Quota::held(bool by_known) const {
  const std::scoped_lock lock(mutex_);
  return (by_known ? known_ : strangers_).held;
}

void Quota::recount(Share& share, std::size_t kind, std::size_t less, std::size_t more) {
  Tier& tier = share.holder->is_known ? known_ : strangers_;
  tier.by_size.erase({share.held, share.seniority});
  for (std::size_t* const total : {&tier.held, &share.held, &share.held_by_kind.at(kind)})
    *total = *total - less + more;
  if (share.held > 0) tier.by_size.emplace(std::pair(share.held, share.seniority), &share);
}

void Quota::attach(Hold& hold, const Holder& holder, std::size_t kind, std::size_t amount) {
  if (hold.share_ && hold.kind_ == kind && *hold.share_->holder == holder) {
    auto& holds = hold.share_->holds.at(kind);
    holds.splice(holds.end(), holds, hold.place_);
  } else {
    detach(hold);
    auto& [name, share] = *shares_.try_emplace(holder).first;
    if (std::exchange(share.holder, &name) == nullptr) share.seniority = next_seniority_--;
    hold.place_ = share.holds.at(kind).insert(share.holds.at(kind).end(), &hold);
    hold.share_ = &share;
    hold.kind_ = kind;
  }
  if (amount != hold.amount_)
    recount(*hold.share_, kind, std::exchange(hold.amount_, amount), amount);
}

void Quota::detach(Hold& hold) {
  Share* const share = std::exchange(hold.share_, nullptr);
  if (!share) return;
  share->holds.at(hold.kind_).erase(hold.place_);
  recount(*share, hold.kind_, std::exchange(hold.amount_, 0), 0);
  if (share->held == 0) shares_.erase(shares_.find(*share->holder));
}

Quota::Share* Quota::share_over_limit(Share* grown) {
  const auto largest = [](const Tier& tier) { return tier.by_size.rbegin()->second; };
  if (grown && !grown->holder->is_known && grown->held > capacity_.address) return grown;
  if (strangers_.held > capacity_.strangers) return largest(strangers_);
  if (strangers_.held + known_.held <= capacity_.all) return nullptr;
  return largest(3 * strangers_.held > capacity_.all ? strangers_ : known_);
}

void Quota::evict_from(Share& share, Evictions& evictions) {
  const auto kind = std::ranges::max_element(share.held_by_kind) - share.held_by_kind.begin();
  Hold& victim = *share.holds.at(kind).front();
  evictions.push_back(std::exchange(victim.evict_, nullptr));
  detach(victim);
}

void Quota::announce(const Evictions& evictions) const {
  for (const auto& evict : evictions) {
    on_eviction_();
    evict();
  }
}

void Quota::shed(std::size_t count) {
  Evictions evictions;
  {
    const std::scoped_lock lock(mutex_);
    while (evictions.size() < count && strangers_.held > 0)
      evict_from(*strangers_.by_size.rbegin()->second, evictions);
  }
  announce(evictions);
}

Quota::Hold::~Hold() {
  const std::scoped_lock lock(quota_.mutex_);
  quota_.detach(*this);
}

void Quota::Hold::set(const Holder& holder, std::size_t kind, std::size_t amount) {
  Evictions evictions;
  {
    const std::scoped_lock lock(quota_.mutex_);
    if (amount == 0 || !evict_) {
      quota_.detach(*this);
      return;
    }
    quota_.attach(*this, holder, kind, amount);
    while (Share* const share = quota_.share_over_limit(share_))
      quota_.evict_from(*share, evictions);
  }
  quota_.announce(evictions);
}

}  // namespace pairgate::transport
