// How a unit is recognised. Secrets are looked up by digest, whose timing tells nothing of them.
#pragma once

#include "toll_store/vehicles.hpp"

namespace pairgate::toll::backend {

class Context;

Digest unit_digest(std::string_view unit_key);
Digest code_digest(std::string_view code);
// Throws UNKNOWN_UNIT.
StoredVehicle vehicle_of_unit(Snapshot db, std::string_view unit_key);
// Likewise. It comes before any costly work.
void require_enrolled(Context& context, std::string_view unit_key);

// A unit that is sold or lost may be in other hands, and sees only its own vehicle. Any other sees
// its whole account, for which this gives 0.
inline std::int64_t visible_to(const StoredVehicle& vehicle) {
  return vehicle.unit.ended() ? vehicle.id : 0;
}

}  // namespace pairgate::toll::backend
