// Cases, the suspicions that lead to some of them, and the voiding of a reader's results.
#pragma once

#include <map>

#include "toll_rules/vehicles.hpp"

namespace pairgate::toll::backend {

// Evidence, with whose result it is.
struct Exhibit {
  std::int64_t reader = 0;
  Seconds time = 0;  // by the reader's clock
  v1::Evidence evidence{};
};

Exhibit exhibit_of(v1::CaseKind kind, const Sighting& sighting);

struct Accusation {
  v1::CaseKind kind{};
  std::string plate;  // its key
  std::optional<StoredVehicle> owner;
  Bytes subject;  // the same for the same deed
  std::vector<Exhibit> exhibits;
  std::int64_t count = 1;
};

// Returns its id, or 0 if the deed has a case already.
std::int64_t open_case(Books& books, const v1::Period& period, const Accusation& accusation,
                       Seconds now);
// It counts once for a plate and an interval, and opens a case if it is one too many.
void suspect(Books& books, const v1::Period& period, const std::string& plate,
             const Exhibit& exhibit, Seconds now);

enum class Detail { summary, with_evidence };

// Throws CASE_NOT_FOUND.
v1::Case case_numbered(Books& books, std::int64_t id, Detail detail);
void record_decision(Books& books, std::int64_t id, v1::CaseState decision,
                     const std::string& reason, Seconds now);
void record_objection(Books& books, const Schedule& schedule, std::int64_t id,
                      const std::string& objection, Seconds now);

// After a plate's owners were changed as of a past time: what it did goes to whoever had it then.
void reassign_deeds(Books& books, const std::string& plate, Seconds now);

// The ranges of time in which readers' results count for nothing.
class Voids {
 public:
  explicit Voids(Books& books);

  bool covers(std::int64_t reader, Seconds time) const;
  void remove_from(std::vector<Sighting>& sightings) const;

 private:
  std::multimap<std::int64_t, std::pair<Seconds, Seconds>> ranges_;
};

// Returns how many cases it changed.
std::uint64_t void_evidence(Books& books, std::int64_t reader, Seconds start, Seconds end,
                            Seconds now);

// Expired suspicions, and the evidence that no appeal can need. They go in short commits.
bool has_expired(Store& store, const Schedule& schedule, Seconds now);
void purge_expired(Store& store, const Schedule& schedule, Seconds now);

}  // namespace pairgate::toll::backend
