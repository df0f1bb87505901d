// Turns what was heard and seen into records, with no disk and no server.
#pragma once

#include "pairgate/bls.hpp"
#include "reader/entry.hpp"
#include "reader/sightings.hpp"

namespace pairgate::toll::reader {

struct Findings {
  std::vector<Entry> entries;
  std::uint64_t ignored = 0;
  std::uint64_t invalid = 0;
  std::uint64_t unjudged = 0;
  std::uint64_t suspicions = 0;
};

// For one thread at a time.
class Judge {
 public:
  static constexpr Seconds everything = INT64_MAX;

  explicit Judge(Seconds start);

  // Nothing more will be heard of the time before `until`.
  Findings judge(const Schedule& schedule, Delivery delivery, Seconds until);

 private:
  void admit(const Schedule& schedule, std::vector<Datagram> datagrams, Findings& out);
  void claim_tokens(const Passage& passage);
  // False if it could not be judged.
  bool judge_one(const Schedule& schedule, const Seen& seen, Findings& out);
  void report_rest(const Schedule& schedule, Seconds before, Findings& out);

  bls::Verifier verifier_;
  Digest plate_salt_{};
  Sightings sightings_;
  Coverage coverage_;
  std::vector<Seen> waiting_;
};

}  // namespace pairgate::toll::reader
