#include "simulator/truth.hpp"

#include <algorithm>

namespace pairgate::toll::simulator {

// A spot-record token verifies only together with its owner's plate.
bool Truth::counts(const Label& label, std::size_t sender) const {
  return label.is_sound && (plan_.options.scheme != Scheme::spot_record || label.owner == sender);
}

// The two clocks may be off in opposite ways, and the doubt goes to the driver.
std::uint32_t Truth::tokens_asked(const Observation& observation) const {
  const auto cost = [&](Seconds time) {
    return time < plan_.end
               ? plan_.terms.tokens(observation.site.in_centre, plan_.interval_of(time))
               : 0;
  };
  const Seconds doubt = 2 * plan_.terms.clock_allowance;
  return std::min(cost(observation.time - doubt), cost(observation.time + doubt));
}

std::optional<Offence> Truth::suspicion_of(const Observation& observation,
                                           const Senders& senders) const {
  std::map<Seconds, std::set<Digest>> paid;
  std::size_t most = 0;
  bool is_sharing = false;
  bool has_wrong_class = false;
  for (const Label& label : observation.heard) {
    if (!counts(label, observation.driver)) continue;
    if (senders.at(label.token).size() > 1) {
      is_sharing = true;
    } else if (plan_.drivers[label.owner].pays_as_truck !=
               plan_.drivers[observation.driver].is_truck) {
      has_wrong_class = true;
    } else {
      paid[label.interval].insert(label.token);
      most = std::max(most, paid[label.interval].size());
    }
  }
  if (most >= tokens_asked(observation)) return std::nullopt;
  if (is_sharing) return v1::CASE_KIND_SHARED_TOKEN;
  if (most > 0) return v1::CASE_KIND_TOO_FEW;
  return has_wrong_class ? v1::CASE_KIND_WRONG_CLASS : v1::CASE_KIND_NO_TOKEN;
}

void Truth::suspect(std::vector<Observation>& together) const {
  Senders senders;
  for (const Observation& each : together) {
    for (const Label& label : each.heard) {
      if (counts(label, each.driver)) senders[label.token].insert(each.driver);
    }
  }
  for (Observation& each : together) each.suspicion = suspicion_of(each, senders);
}

void Truth::take(const Observation& observation) {
  Charges& charges = charges_[observation.driver];
  if (observation.suspicion) {
    charges.suspicions.insert(plan_.interval_of(observation.time));
    charges.grounds.insert(*observation.suspicion);
  }
  std::set<std::pair<Digest, Seconds>> clean;
  std::set<std::pair<Digest, Seconds>> conflicting;
  for (const Label& label : observation.heard) {
    if (!counts(label, observation.driver)) continue;
    const Use& first =
        first_uses_.try_emplace(label.token, Use{label.interval, observation.site}).first->second;
    const bool agrees = first.interval == label.interval && first.site == observation.site;
    (agrees ? clean : conflicting).emplace(label.token, label.interval);
    if (plan_.drivers[label.owner].conduct == Conduct::false_return)
      charges_[label.owner].false_returns.insert(label.token);
  }
  // A vehicle whose other tokens pay in full is not accused.
  if (clean.empty() || clean.size() < tokens_asked(observation))
    charges.conflicts.merge(conflicting);
}

bool Truth::is_observed(std::size_t driver) const {
  const Charges& charges = charges_[driver];
  return !charges.conflicts.empty() || !charges.false_returns.empty() || reviews(driver) > 0;
}

}  // namespace pairgate::toll::simulator
