#include "service/rate_limiter.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace pairgate::service {

double RateLimiter::Account::spent_at(Time now) const {
  const std::chrono::duration<double> rest = std::max(now, updated) - updated;
  return std::max(0.0, spent - rate * rest.count());
}

std::chrono::milliseconds RateLimiter::charge(const std::string& caller, std::uint32_t rate,
                                              std::size_t items, Time now) {
  using Seconds = std::chrono::duration<double>;
  const std::scoped_lock lock(mutex_);
  if (accounts_.size() >= next_sweep_) sweep(now);
  Account& account = accounts_.try_emplace(caller, Account{0, rate, now}).first->second;
  account.rate = rate;
  account.spent = account.spent_at(now);
  account.updated = std::max(now, account.updated);

  const double burst = rate * burst_.count();
  const double excess = account.spent + std::min(static_cast<double>(items), burst) - burst;
  if (excess > 0) return std::chrono::ceil<std::chrono::milliseconds>(Seconds(excess / rate));
  account.spent += static_cast<double>(items);
  return {};
}

void RateLimiter::owe(const std::string& caller, std::uint32_t rate, std::size_t items, Time now) {
  charge(caller, rate, 0, now);  // which brings the account up to date
  const std::scoped_lock lock(mutex_);
  if (const auto found = accounts_.find(caller); found != accounts_.end())
    found->second.spent += static_cast<double>(items);
}

void RateLimiter::refund(const std::string& caller, std::size_t items) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = accounts_.find(caller); found != accounts_.end())
    found->second.spent = std::max(0.0, found->second.spent - static_cast<double>(items));
}

std::size_t RateLimiter::accounts() const {
  const std::scoped_lock lock(mutex_);
  return accounts_.size();
}

// An account that is full again is the same as none. At most half the table is kept, so a sweep's
// cost is spread over as many new accounts as it keeps.
void RateLimiter::sweep(Time now) {
  std::vector<std::pair<double, decltype(accounts_)::iterator>> debts;
  for (auto each = accounts_.begin(); each != accounts_.end();) {
    if (const double spent = each->second.spent_at(now); spent > 0) {
      debts.emplace_back(spent, each++);
    } else {
      each = accounts_.erase(each);
    }
  }
  if (debts.size() > max_accounts / 2) {
    const auto kept_end = debts.begin() + max_accounts / 2;
    std::nth_element(debts.begin(), kept_end, debts.end(),
                     [](const auto& a, const auto& b) { return a.first > b.first; });
    for (auto each = kept_end; each != debts.end(); ++each) accounts_.erase(each->second);
  }
  next_sweep_ = std::max(first_sweep, 2 * accounts_.size());
}

}  // namespace pairgate::service
