#include "transport/throttle.hpp"

#include <algorithm>

namespace pairgate::transport {
namespace {

constexpr int inverse_share = 4;
constexpr std::chrono::seconds burst{1};

}  // namespace

Clock::duration Throttle::rest_after(const Holder& holder, Clock::duration turn,
                                     Clock::time_point now) {
  Account& account = accounts_[holder];
  account.paid_until = std::max(account.paid_until, now - burst) + inverse_share * turn;
  // If all that rest did so for this long, they would take the share between them.
  const Clock::duration own = inverse_share * turn * static_cast<Clock::rep>(account.resting + 1);
  const Clock::duration rest = std::min(own, account.paid_until - now);
  if (rest <= Clock::duration::zero()) return {};
  ++account.resting;
  return rest;
}

void Throttle::tidy(Clock::time_point now) {
  std::erase_if(accounts_, [&](const auto& entry) {
    return entry.second.resting == 0 && entry.second.paid_until <= now - burst;
  });
}

}  // namespace pairgate::transport
