// Cases, the suspicions that lead to some of them, and the voiding of a reader's results.
#pragma once

#include "toll_rules/context.hpp"
#include "toll_store/cases.hpp"
#include "toll_store/readers.hpp"

namespace pairgate::toll::backend {

Exhibit exhibit_of(v1::CaseKind kind, const Sighting& sighting);

// It counts once for a plate and an interval, and opens a case if it is one too many.
void suspect(Transaction db, const v1::Period& period, const std::string& plate,
             const Exhibit& exhibit, Seconds now);

// After a plate's owners were changed as of a past time: what it did goes to whoever had it then.
void reassign_cases(Transaction db, const std::string& plate, Seconds now);

// Returns how many cases it changed.
std::uint64_t void_range(Transaction db, std::int64_t reader, Seconds start, Seconds end,
                         Seconds now);

// Expired suspicions, and the evidence that no appeal can need. They go in short commits.
bool has_expired(Store& store, const Schedule& schedule, Seconds now);
void purge_expired(Store& store, const Schedule& schedule, Seconds now);

}  // namespace pairgate::toll::backend
