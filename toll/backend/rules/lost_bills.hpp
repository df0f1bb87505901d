// Entering again what a vehicle's bill has lost, from a receipt or from pairgated's record.
#pragma once

#include "toll_rules/context.hpp"
#include "toll_rules/signer_names.hpp"
#include "toll_store/bills.hpp"
#include "toll_store/receipts.hpp"

namespace pairgate::toll::backend {

// One vehicle in one period. Whatever is entered twice changes nothing the second time.
class LostBill {
 public:
  // `source` completes "restored from ...".
  LostBill(const StoredVehicle& vehicle, const v1::Period& period, const char* source)
      : vehicle_(vehicle), period_(period), source_(source) {}

  bool lacks(Snapshot db, const Issuance& issuance) const;
  // Whatever the account's credit, since the unit has the tokens, or can fetch them.
  void restore(Transaction db, const Issuance& issuance, Seconds now) const;

  bool lacks(Snapshot db, const SettledCounts& counts) const;
  void restore(Transaction db, const SettledCounts& counts, Seconds now) const;

  // Whether a settled bill's false returns have no case, or one without its evidence.
  bool lacks_case(Snapshot db) const;
  // `lost` has only a count and evidence.
  void restore_case(Transaction db, const v1::Case& lost, Seconds now) const;

  // For one of pairgated's requests.
  void restore_recorded(Transaction db, const Stray& request, Seconds now) const;

  void report_as(Transaction db, v1::FindingKind kind, std::int64_t count, std::string detail,
                 Seconds now) const;

 private:
  std::string correction_reference() const;
  void correct_closed(Transaction db, const SettledCounts& counts, Seconds now) const;

  const StoredVehicle& vehicle_;
  const v1::Period& period_;
  const char* source_;
};

}  // namespace pairgate::toll::backend
