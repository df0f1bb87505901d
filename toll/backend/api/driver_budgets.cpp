#include "toll_api/driver_budgets.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "base/hex.hpp"
#include "refusal/refusal.hpp"

namespace pairgate::toll::backend {
namespace {

constexpr std::uint32_t connection_rate = 4;

Refusal rate_limited(const std::string& who, std::uint32_t rate, const char* flag,
                     std::chrono::milliseconds wait) {
  const std::string limit = std::to_string(rate);
  return {Refusal::Code::resource_exhausted,
          "RATE_LIMITED",
          who + " limited to " + limit + " items a second, which the toll's operator sets with " +
              flag + "; try again shortly",
          {{"limit", limit}},
          wait};
}

}  // namespace

bool KnownUnits::knows(const Digest& unit) {
  const std::scoped_lock lock(mutex_);
  if (newer_.contains(unit)) return true;
  if (!older_.contains(unit)) return false;
  add(unit);
  return true;
}

void KnownUnits::remember(const Digest& unit) {
  const std::scoped_lock lock(mutex_);
  add(unit);
}

void KnownUnits::add(const Digest& unit) {
  if (newer_.size() == generation) older_ = std::exchange(newer_, {});
  newer_.insert(unit);
}

bool WrongGuesses::has(const Digest& guess, Time now) {
  const std::scoped_lock lock(mutex_);
  const auto found = refused_at_.find(guess);
  return found != refused_at_.end() && now - found->second < lifetime;
}

void WrongGuesses::add(const Digest& guess, Time now) {
  const std::scoped_lock lock(mutex_);
  if (refused_at_.size() == capacity) refused_at_.clear();
  refused_at_[guess] = now;
}

void DriverBudgets::charge_unit(const std::string& name, std::size_t items) {
  if (rates_.unit == 0) return;
  const auto wait = units_.charge(name, rates_.unit, items, std::chrono::steady_clock::now());
  if (wait.count() > 0) throw rate_limited("this unit is", rates_.unit, "--unit-rate", wait);
}

// Honest drivers may share the address of a flood. So wrong keys, and each call that asks for no
// key, have accounts of their own. And in the calls that honest drivers must make as strangers,
// each connection has a small allowance besides: to abuse that costs a handshake each time.
void DriverBudgets::charge_stranger(const DriverCall& call) {
  if (rates_.address == 0) return;
  const auto now = std::chrono::steady_clock::now();
  const std::string kind = (call.asks_for_key() ? "" : call.method) + ' ';
  const std::size_t items = call.asks_for_key() ? call.items_if_refused : call.items;
  auto wait = addresses_.charge(kind + call.address, rates_.address, items, now);
  if (wait.count() > 0 &&
      (!call.asks_for_key() || call.proof == DriverCall::Proof::key_or_receipt)) {
    const std::uint32_t rate = std::min(connection_rate, rates_.address);
    wait = std::min(wait, connections_.charge(kind + call.connection, rate, items, now));
  }
  if (wait.count() == 0) return;
  throw rate_limited(call.asks_for_key()
                         ? "this key or code is not known here, and such calls from "
                           "this address are"
                         : "such calls from this address are",
                     rates_.address, "--address-rate", wait);
}

DriverBudgets::Charge::Charge(DriverBudgets& budgets, DriverCall call)
    : budgets_(budgets), call_(std::move(call)) {
  if (call_.unit) {
    // No caller's name has a space.
    unit_name_ = "unit " + to_hex(std::span(*call_.unit).first(16));
    is_known_ = budgets_.known_.knows(*call_.unit);
  }
  if (is_known_) {
    budgets_.charge_unit(unit_name_, call_.items);
  } else if (!call_.guess || budgets_.wrong_.has(*call_.guess, std::chrono::steady_clock::now())) {
    budgets_.charge_stranger(call_);
    has_address_paid_ = true;
  }
}

DriverBudgets::Charge::~Charge() {
  if (is_known_ && !has_begun_) budgets_.units_.refund(unit_name_, call_.items);
}

void DriverBudgets::Charge::begin(const std::function<bool(const Digest&)>& is_accepted) {
  has_begun_ = true;
  if (is_known_ || !call_.asks_for_key()) return;
  if (!call_.unit || !is_accepted(*call_.unit)) {
    if (call_.guess) budgets_.wrong_.add(*call_.guess, std::chrono::steady_clock::now());
    if (!has_address_paid_) budgets_.charge_stranger(call_);
    return;
  }
  if (call_.proof != DriverCall::Proof::code) budgets_.known_.remember(*call_.unit);
  budgets_.charge_unit(unit_name_, call_.items);
}

void DriverBudgets::Charge::succeed() {
  if (call_.unit && !is_known_) budgets_.known_.remember(*call_.unit);
}

}  // namespace pairgate::toll::backend
