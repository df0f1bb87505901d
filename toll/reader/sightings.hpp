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
struct HeardToken {
  Digest proof{};  // of the signature on it that was verified
  Serial newest = 0;
  bool has_conflict = false;
  bool is_reported = false;
  std::optional<Digest> vehicle{};  // a keyed hash of the first plate that was seen with it
  bool is_shared = false;
};

struct Sighting : Datagram {
  Digest token_id{};
  HeardToken* token = nullptr;
  Serial previous_of_token = 0;
  Serial previous_of_source = 0;
  bool is_evidence = false;  // one side of a conflict
  bool is_reported = false;

  bool is_news() const { return is_evidence ? !is_reported : !token->is_reported; }
  void report() { is_reported = token->is_reported = true; }
};

// A sighting stays where it is until it is forgotten.
class Sightings {
 public:
  bool has_verified(const Digest& token_id, const Digest& proof) const;
  void add(const v1::Period& period, Datagram datagram, const Digest& token_id,
           const Digest& proof);

  // What may be this passage's: from its sources, or with none known from any.
  std::vector<Sighting*> near(const Passage& passage);

  // Gives `take` what is news, of what was heard before `time` or is past the bound.
  void review(Seconds time, const std::function<void(Sighting&)>& take);

  // Forgets what was reviewed, and was heard before `time` or is past the bound. Returns the time
  // from which it still has everything.
  Seconds forget_before(Seconds time);

 private:
  static constexpr int most_compared = 128;

  Serial end() const { return first_ + sightings_.size(); }
  Sighting& at(Serial serial) { return sightings_[serial - first_]; }

  std::deque<Sighting> sightings_;
  Serial first_ = 1;
  Serial unreviewed_ = 1;
  std::map<Digest, HeardToken> tokens_;
  std::map<std::string, Serial> sources_;  // the newest of each
};

}  // namespace pairgate::toll::reader
