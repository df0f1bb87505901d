// A unit that breaks the rules, with real tokens and signatures.
#pragma once

#include "protocol/holder.hpp"
#include "simulator/traffic.hpp"

namespace pairgate::toll::simulator {

class Cheat {
 public:
  // Enrols, and gets its tokens. It is safe to repeat.
  Cheat(const Plan& plan, std::size_t driver, const Link& registration, const Schedule& schedule,
        const std::string& code);

  // What it sends on a leg, or lends to `sender` for the same leg of that one's.
  std::vector<Datagram> send(const Driver& sender, std::size_t leg_index) const;
  std::vector<v1::ReturnedToken> to_return() const;

  // All of a return that a bystander can work out from a broadcast, with a guess for s.
  v1::ReturnedToken from_broadcast(const Datagram& datagram) const;

  // Returns its own tokens and these others. It is safe to repeat.
  Receipt settle(const Link& payment, const std::vector<v1::ReturnedToken>& foreign) const;

 private:
  v1::Unit enrol(const Link& registration, const std::string& code) const;

  bool is_timed() const { return plan_.options.scheme == Scheme::time_bound; }
  std::uint64_t intervals_before(Seconds time) const;
  std::optional<std::size_t> repeats(std::size_t leg) const;
  std::size_t own_tokens_sent(const Leg& leg) const;
  std::uint64_t choose_tokens();
  Broadcast forge(std::size_t k, Seconds time, Place place) const;
  Broadcast from_last_period(std::size_t k, Seconds time, Place place, bool is_disguised) const;
  std::map<Digest, v1::ReturnedToken> by_message(
      const std::vector<v1::ReturnedToken>& tokens) const;
  Money hand_back(const Link& payment, const v1::Period& period,
                  const std::map<Digest, v1::ReturnedToken>& tokens) const;

  const Plan& plan_;
  std::size_t index_;
  const Driver& driver_;
  Digest seed_;
  v1::Unit unit_;
  v1::Period period_;
  Holder holder_;
  std::vector<HeldToken> tokens_;
  std::vector<std::vector<std::uint64_t>> choices_;  // by leg, the indices of its tokens
  std::set<std::uint64_t> spent_;
  v1::Period previous_;
  std::vector<HeldToken> old_tokens_;
};

}  // namespace pairgate::toll::simulator
