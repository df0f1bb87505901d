// Giving a unit its vehicle again, from a receipt or from pairgated's record.
#pragma once

#include "toll_rules/context.hpp"
#include "toll_rules/signer_names.hpp"
#include "toll_store/receipts.hpp"

namespace pairgate::toll::backend {

// Whether the receipt knows of an end or a loss that the books do not.
bool lacks_ending(const StoredVehicle& vehicle, const v1::Enrolled& enrolled);

// These two return the unit's vehicle, or nothing if it has none: the books lack it, or an earlier
// unit has it. The first also makes the vehicle and its account, if need be.
std::optional<StoredVehicle> restore_enrolment(Transaction db, const Schedule& schedule,
                                               const Digest& unit, const v1::ReceiptBody& receipt,
                                               Seconds now);
std::optional<StoredVehicle> restore_unit(Transaction db, const Requester& requester, Seconds now);

// Enters the requests that pairgated's record showed while the books lacked this unit.
void restore_strays(Transaction db, const Schedule& schedule, const StoredVehicle& vehicle,
                    const Digest& unit, Seconds now);
// Adds its tokens to the report, or takes them off again once their vehicle is `found`.
void report_stray(Transaction db, const Requester& requester, const Stray& stray,
                  const StoredVehicle* found, Seconds now);

}  // namespace pairgate::toll::backend
