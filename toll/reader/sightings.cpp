#include "reader/sightings.hpp"

#include <algorithm>

namespace pairgate::toll::reader {

bool Sightings::has_verified(const Digest& token_id, const Digest& proof) const {
  const auto found = tokens_.find(token_id);
  return found != tokens_.end() && found->second.proof == proof;
}

void Sightings::add(const v1::Period& period, Datagram datagram, const Digest& token_id,
                    const Digest& proof) {
  HeardToken& token = tokens_[token_id];
  token.proof = proof;
  const Serial serial = end();
  const Serial of_source = std::exchange(sources_[datagram.source], serial);
  Sighting& added = sightings_.emplace_back(Sighting{
      std::move(datagram), token_id, &token, std::exchange(token.newest, serial), of_source});

  // Conflict is not transitive, so a repeat is compared with those that were folded, too.
  Serial earlier = added.previous_of_token;
  for (int count = 0; earlier >= first_ && !token.has_conflict && count < most_compared; ++count) {
    if (is_conflict(period, at(earlier).broadcast, added.broadcast)) {
      token.has_conflict = at(earlier).is_evidence = added.is_evidence = true;
      unreviewed_ = std::min(unreviewed_, earlier);
    }
    earlier = at(earlier).previous_of_token;
  }
}

std::vector<Sighting*> Sightings::near(const Passage& passage) {
  std::vector<Sighting*> found;
  // False once the sighting is too old for any earlier one to match.
  const auto consider = [&](Sighting& each) {
    if (std::abs(each.time - passage.time) <= passage_window ||
        std::abs(each.broadcast.time - passage.time) <= passage_window)
      found.push_back(&each);
    return each.time >= passage.time - passage_window - widest_clock_tolerance;
  };
  if (!passage.sources) {
    for (Serial serial = end() - 1; serial >= first_ && consider(at(serial));) --serial;
    return found;
  }
  for (const std::string& source : *passage.sources) {
    const auto newest = sources_.find(source);
    if (newest == sources_.end()) continue;
    for (Serial serial = newest->second; serial >= first_ && consider(at(serial));)
      serial = at(serial).previous_of_source;
  }
  return found;
}

void Sightings::review(Seconds time, const std::function<void(Sighting&)>& take) {
  for (; unreviewed_ < end(); ++unreviewed_) {
    Sighting& each = at(unreviewed_);
    if (each.time >= time && end() - unreviewed_ <= max_items) return;
    if (each.is_news()) take(each);
  }
}

Seconds Sightings::forget_before(Seconds time) {
  Seconds whole_from = time;
  for (; first_ < unreviewed_ && (at(first_).time < time || sightings_.size() > max_items);
       ++first_) {
    const Sighting& oldest = sightings_.front();
    whole_from = std::max(whole_from, oldest.time + 1);
    if (oldest.token->newest == first_) tokens_.erase(oldest.token_id);
    if (sources_.at(oldest.source) == first_) sources_.erase(oldest.source);
    sightings_.pop_front();
  }
  return whole_from;
}

}  // namespace pairgate::toll::reader
