#include "simulator/cheat.hpp"

#include <algorithm>

#include "protocol/hashes.hpp"

namespace pairgate::toll::simulator {

Cheat::Cheat(const Plan& plan, std::size_t driver, const Link& registration,
             const Schedule& schedule, const std::string& code)
    : plan_(plan),
      index_(driver),
      driver_(plan.drivers[driver]),
      seed_(tagged_hash("simulated unit", {view_of(code)})),
      unit_(enrol(registration, code)),
      period_(*schedule.named(period_name)),
      holder_(seed_, unit_, period_) {
  const std::uint64_t count = choose_tokens();
  tokens_ = holder_.issue(registration, 0, count).tokens;
  if (driver_.conduct != Conduct::stale) return;
  previous_ = *schedule.named(previous_period_name);
  old_tokens_ = Holder(seed_, unit_, previous_).issue(registration, 0, period_.slots()).tokens;
}

std::vector<Datagram> Cheat::send(const Driver& sender, std::size_t leg_index) const {
  const Leg& leg = sender.legs[leg_index];
  const Place place =
      Place::from_degrees(leg.site.latitude() - (leg.behind ? 0.0002 : 0), leg.site.longitude());
  std::vector<Datagram> sent;
  for (const Seconds offset : beacon_offsets) {
    const Seconds time = leg.time + offset + sender.skew;
    for (std::size_t k = 0; k < plan_.tokens_due(sender, leg); ++k) {
      bool is_sound = false;
      Broadcast broadcast;
      if (driver_.conduct == Conduct::forged) {
        broadcast = forge(k, time, place);
      } else if (driver_.conduct == Conduct::stale) {
        broadcast = from_last_period(k, time, place, leg_index % 2 == 0);
      } else if (k < choices_[leg_index].size()) {
        const std::uint64_t token = choices_[leg_index][k];
        broadcast = holder_.broadcast(tokens_[token], time, place);
        is_sound = !is_timed() || token / period_.slots() == intervals_before(time);
      } else {
        break;
      }
      sent.push_back(
          {{broadcast.r, index_, plan_.interval_of(time), is_sound}, broadcast.encode()});
    }
  }
  return sent;
}

std::vector<v1::ReturnedToken> Cheat::to_return() const {
  std::vector<v1::ReturnedToken> returned;
  for (const HeldToken& token : tokens_) {
    if (driver_.conduct == Conduct::false_return || !spent_.contains(token.index))
      returned.push_back(holder_.returned(token));
  }
  return returned;
}

v1::ReturnedToken Cheat::from_broadcast(const Datagram& datagram) const {
  const Broadcast heard = Broadcast::decode(datagram.bytes).value_or(Broadcast{});
  v1::ReturnedToken token;
  token.set_a(text_of(hash_a(period_.scheme(), heard.r, heard.key, heard.interval)));
  token.set_s(text_of(heard.b));
  token.set_signature(text_of(heard.token_signature));
  return token;
}

Receipt Cheat::settle(const Link& payment, const std::vector<v1::ReturnedToken>& foreign) const {
  std::vector<v1::ReturnedToken> returned = to_return();
  const std::size_t own = returned.size();
  returned.insert(returned.end(), foreign.begin(), foreign.end());
  const auto sorted = by_message(returned);
  if (!old_tokens_.empty()) {
    const Holder holder(seed_, unit_, previous_);
    std::vector<v1::ReturnedToken> old;
    old.reserve(old_tokens_.size());
    for (const HeldToken& token : old_tokens_) old.push_back(holder.returned(token));
    hand_back(payment, previous_, by_message(old));
  }
  return {tokens_.size(), tokens_.size() - own, sorted.size() - own, std::nullopt,
          hand_back(payment, period_, sorted)};
}

v1::Unit Cheat::enrol(const Link& registration, const std::string& code) const {
  v1::EnrolRequest request;
  request.set_code(code);
  request.set_unit_key(unit_key(seed_));
  return registration.call<v1::EnrolResponse>(request).unit();
}

std::uint64_t Cheat::intervals_before(Seconds time) const {
  return static_cast<std::uint64_t>((time - plan_.start) / plan_.interval);
}

// The earlier leg, if any, whose tokens it sends again.
std::optional<std::size_t> Cheat::repeats(std::size_t leg) const {
  const std::vector<Leg>& legs = driver_.legs;
  const auto in_a_trip = legs.size() / static_cast<std::size_t>(plan_.trips);
  if (driver_.conduct == Conduct::hold && leg > 0 && legs[leg - 1].trip == legs[leg].trip)
    return leg - 1;
  if (driver_.conduct == Conduct::reuse && leg / in_a_trip % 2 == 1) return leg - in_a_trip;
  return std::nullopt;
}

std::size_t Cheat::own_tokens_sent(const Leg& leg) const {
  constexpr std::array free_riders{Conduct::silent, Conduct::forged, Conduct::stale, Conduct::relay,
                                   Conduct::replay};
  if (driver_.lender || std::ranges::count(free_riders, driver_.conduct) > 0) return 0;
  return plan_.tokens_due(driver_, leg) - (driver_.conduct == Conduct::too_few ? 1 : 0);
}

// Returns how many it needs to be issued.
std::uint64_t Cheat::choose_tokens() {
  for (std::size_t leg = 0; leg < driver_.legs.size(); ++leg) {
    std::vector<std::uint64_t> chosen;
    if (const auto earlier = repeats(leg)) chosen = choices_[*earlier];
    const std::size_t wanted = own_tokens_sent(driver_.legs[leg]);
    while (chosen.size() < wanted) {
      const std::uint64_t slot = intervals_before(driver_.legs[leg].time) * period_.slots();
      chosen.push_back(is_timed() ? slot + chosen.size() : spent_.size());
      spent_.insert(chosen.back());
    }
    choices_.push_back(std::move(chosen));
  }
  if (is_timed()) return spent_.empty() ? 1 : intervals_before(plan_.end) * period_.slots();
  return spent_.size() + driver_.spare_tokens;
}

// A real signature, on a token that it was never issued for.
Broadcast Cheat::forge(std::size_t k, Seconds time, Place place) const {
  Broadcast forged = holder_.broadcast(tokens_.front(), time, place);
  const std::string which = std::to_string(forged.interval) + '/' + std::to_string(k);
  forged.r = tagged_hash("forged", {seed_, view_of(which)});
  one_time::Seed key{};
  std::ranges::copy(forged.r, key.begin());
  forged.key = one_time::public_key(key);
  forged.sign(key);
  return forged;
}

Broadcast Cheat::from_last_period(std::size_t k, Seconds time, Place place,
                                  bool is_disguised) const {
  v1::Period claimed = previous_;
  if (is_disguised) claimed.set_number(period_.number());
  return Holder(seed_, unit_, claimed).broadcast(old_tokens_[k], time, place);
}

std::map<Digest, v1::ReturnedToken> Cheat::by_message(
    const std::vector<v1::ReturnedToken>& tokens) const {
  std::map<Digest, v1::ReturnedToken> sorted;
  for (const v1::ReturnedToken& token : tokens) {
    const Digest b = hash_b(period_.scheme(), unit_, view_of(token.s()));
    sorted[message_of(view_of(token.a()), b)] = token;
  }
  return sorted;
}

// It sends them twice, in the hope of two refunds.
Money Cheat::hand_back(const Link& payment, const v1::Period& period,
                       const std::map<Digest, v1::ReturnedToken>& tokens) const {
  v1::ReturnTokensRequest chunk;
  chunk.set_unit_key(unit_key(seed_));
  chunk.set_period(period.number());
  for (const auto& [message, token] : tokens) *chunk.add_tokens() = token;
  try {
    for (int i = 0; i < 2; ++i) payment.call<v1::ReturnTokensResponse>(chunk);
  } catch (const ServiceError& error) {
    if (error.reason() != "ALREADY_SETTLED") throw;
  }
  v1::SettleRequest commit;
  commit.set_unit_key(chunk.unit_key());
  commit.set_period(period.number());
  return payment.call<v1::SettleResponse>(commit).bill().amount();
}

}  // namespace pairgate::toll::simulator
