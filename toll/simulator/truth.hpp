// The ground truth: the rules for a case, stated afresh. They go by what the simulator knows of
// each datagram, and use none of the code that readers and servers judge with.
#pragma once

#include <set>

#include "simulator/plan.hpp"

namespace pairgate::toll::simulator {

// What one datagram really is.
struct Label {
  Digest token{};
  std::size_t owner = 0;
  Seconds interval = 0;   // that it signs
  bool is_sound = false;  // a token that is good for that interval, and signed here and now
};

struct Datagram {
  Label label;
  Bytes bytes;
};

// A vehicle at a site, with all that it sends there.
struct Pass {
  std::size_t driver = 0;
  Leg leg{};
  std::vector<Datagram> sent{};
};

// What one reader got of a pass.
struct Observation {
  std::size_t driver = 0;
  Seconds time = 0;  // by the reader's clock
  Site site{};
  std::vector<Label> heard{};
  std::optional<Offence> suspicion{};
};

// What the servers should hold against one driver.
struct Charges {
  std::set<std::pair<Digest, Seconds>> conflicts;  // by token and interval
  std::set<Digest> false_returns;
  std::set<Seconds> suspicions;  // by interval
  std::set<Offence> grounds;
};

class Truth {
 public:
  explicit Truth(const Plan& plan) : plan_(plan), charges_(plan.drivers.size()) {}

  // Fills in the suspicions of vehicles that passed one reader together.
  void suspect(std::vector<Observation>& together) const;
  // For what a healthy reader uploaded in time, in the order of the uploads.
  void take(const Observation& observation);

  const Charges& against(std::size_t driver) const { return charges_[driver]; }
  std::size_t reviews(std::size_t driver) const {
    return charges_[driver].suspicions.size() / plan_.terms.suspicions;
  }
  bool is_observed(std::size_t driver) const;

 private:
  struct Use {
    Seconds interval;
    Site site;
  };

  using Senders = std::map<Digest, std::set<std::size_t>>;  // by token

  bool counts(const Label& label, std::size_t sender) const;
  std::uint32_t tokens_asked(const Observation& observation) const;
  std::optional<Offence> suspicion_of(const Observation& observation, const Senders& senders) const;

  const Plan& plan_;
  std::vector<Charges> charges_;
  std::map<Digest, Use> first_uses_;
};

}  // namespace pairgate::toll::simulator
