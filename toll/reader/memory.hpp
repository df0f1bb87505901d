// The valid broadcasts of the last minutes, by token and by source.
#pragma once

#include <deque>
#include <map>

#include "reader/inbox.hpp"

namespace pairgate::toll::reader {

// Sightings are numbered from 1, in order of arrival.
using Serial = std::uint64_t;

// Of any tariff.
inline constexpr Seconds widest_clock_tolerance = 20;

// One token in one interval.
struct Token {
  Digest proof{};  // of the signature on it that was verified
  Serial newest = 0;
  bool has_conflict = false;
  bool is_reported = false;
  std::optional<Digest> vehicle{};  // a keyed hash of the first plate that was seen with it
  bool is_shared = false;
};

struct Sighting : Datagram {
  Digest token_id{};
  Token* token = nullptr;
  Serial previous_of_token = 0;
  Serial previous_of_source = 0;
  bool is_evidence = false;  // one side of a conflict
  bool is_reported = false;

  bool is_news() const { return is_evidence ? !is_reported : !token->is_reported; }
  void report() { is_reported = token->is_reported = true; }
};

// A sighting stays where it is until it is forgotten.
class Memory {
 public:
  bool has_verified(const Digest& token_id, const Digest& proof) const {
    const auto found = tokens_.find(token_id);
    return found != tokens_.end() && found->second.proof == proof;
  }

  void add(const v1::Period& period, Datagram datagram, const Digest& token_id,
           const Digest& proof) {
    Token& token = tokens_[token_id];
    token.proof = proof;
    const Serial serial = end();
    const Serial of_source = std::exchange(sources_[datagram.source], serial);
    Sighting& added = sightings_.emplace_back(Sighting{
        std::move(datagram), token_id, &token, std::exchange(token.newest, serial), of_source});

    // Conflict is not transitive, so a repeat is compared with those that were folded, too.
    Serial earlier = added.previous_of_token;
    for (int count = 0; earlier >= first_ && !token.has_conflict && count < most_compared;
         ++count) {
      if (is_conflict(period, at(earlier).broadcast, added.broadcast)) {
        token.has_conflict = at(earlier).is_evidence = added.is_evidence = true;
        unreviewed_ = std::min(unreviewed_, earlier);
      }
      earlier = at(earlier).previous_of_token;
    }
  }

  // What may be this passage's: from its sources, or with none known from any.
  std::vector<Sighting*> near(const Passage& passage) {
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

  // Gives `take` what is news, of what was heard before `time` or is past the bound.
  void review(Seconds time, const auto& take) {
    for (; unreviewed_ < end(); ++unreviewed_) {
      Sighting& each = at(unreviewed_);
      if (each.time >= time && end() - unreviewed_ <= max_items) return;
      if (each.is_news()) take(each);
    }
  }

  // Forgets what was reviewed, and was heard before `time` or is past the bound. Returns the time
  // from which it still has everything.
  Seconds forget_before(Seconds time) {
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

 private:
  static constexpr int most_compared = 128;

  Serial end() const { return first_ + sightings_.size(); }
  Sighting& at(Serial serial) { return sightings_[serial - first_]; }

  std::deque<Sighting> sightings_;
  Serial first_ = 1;
  Serial unreviewed_ = 1;
  std::map<Digest, Token> tokens_;
  std::map<std::string, Serial> sources_;  // the newest of each
};

}  // namespace pairgate::toll::reader
