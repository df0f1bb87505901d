// After a setback, the road waits for those who hold what was lost: settlement for the readers, and
// a spot-record passage for its vehicle.
#pragma once

#include <variant>

#include "toll_rules/screening.hpp"
#include "toll_store/recovery.hpp"

namespace pairgate::toll::backend {

// Before the seal, which ends it for everyone. Throws READERS_CATCHING_UP while sightings of the
// period may still come back, which is for an hour at most.
void wait_for_readers(Context& context, const v1::Period& period);

// Whether this is a spot-record passage whose tokens may be of an enrolment that the books have
// lost. If so it is stored, and must raise no suspicion.
bool hold_if_unmatched(Transaction db, const Schedule& schedule, const Recovery& recovery,
                       const std::string& reader, const CheckedRecord& checked, Seconds now);
// Turns those of the plate's held passages that now match into sightings. Not for use within a
// transaction. Throws ServiceError if pairgated fails.
Steps<std::monostate> match_held_passages(Context& context, const std::string& plate_key);

}  // namespace pairgate::toll::backend
