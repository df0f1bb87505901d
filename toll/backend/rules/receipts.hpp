// What a unit's receipts say.
#pragma once

#include "toll_rules/receipt_key.hpp"
#include "toll_rules/signer_names.hpp"
#include "toll_store/bills.hpp"
#include "toll_store/vehicles.hpp"

namespace pairgate::toll::backend {

v1::ReceiptBody enrolment_body(Snapshot db, const StoredVehicle& vehicle);
v1::ReceiptBody issuance_body(Snapshot db, const StoredVehicle& vehicle, std::uint32_t period,
                              const Issuance& issuance);
// What a settlement's receipt holds of its case: nothing, once that is dismissed, voided or purged.
std::string false_returns_of(Snapshot db, const StoredVehicle& vehicle, std::uint32_t period);
// Of a bill that is settled.
v1::ReceiptBody settlement_body(Snapshot db, const StoredVehicle& vehicle, const v1::Bill& bill);

// `unit` is the digest of the key of the one unit that it is good for.
v1::Receipt signed_receipt(const ReceiptKey& key, const Digest& unit, const v1::ReceiptBody& body);
bool is_genuine(const ReceiptKey& key, const Digest& unit, const v1::Receipt& receipt);

Issuance issuance_in(const v1::Charged& charged);
SettledCounts counts_in(const v1::Settled& settled);
// Of a vehicle that has a unit.
Requester requester_of(Snapshot db, const StoredVehicle& vehicle);

// Tells pairgated of a settlement, as a request for one token of a key that has no other use. So it
// outlives a restore of the books even if the unit has no receipt, or keeps it back.
void record_settlement(const Client& signer, const Schedule& schedule, const v1::ReceiptBody& body,
                       const std::string& key_name, const Requester& requester);

}  // namespace pairgate::toll::backend
