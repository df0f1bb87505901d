// Requests that share an index. pairgated signs before the toll charges, so its record can have
// several, and after a setback nothing says which was delivered. Each is then on the bill.
//
// A request that is delivered while it has a rival is marked as contested, in the record and in its
// receipt. So one that is confirmed and unmarked was alone, and proves that no unmarked rival of it
// was ever delivered, however many setbacks there have been. Nothing else takes a rival off a bill.
#pragma once

#include <optional>
#include <vector>

#include "toll_store/bills.hpp"

namespace pairgate::toll::backend {

bool was_alone(const Issuance& issuance);

// What a bill has at one request's indices.
class Rivals {
 public:
  Rivals(Snapshot db, std::int64_t bill, Issuance request);

  // The request itself, if the bill has it.
  const Issuance* own() const { return own_ ? &own_->request : nullptr; }
  bool any() const { return !others_.empty() || has_unread_; }
  // Whether a rival has its row at these indices, so that units are told of it.
  bool is_place_taken() const;

  // Whether the bill lacks the request, or something that it shows.
  bool is_news() const;
  // Takes off the bill what the request disproves, and returns how many tokens that was.
  std::int64_t drop_disproved(Transaction db);
  // Adds what `known` shows to the row that the bill has.
  void update_own(Transaction db, const Issuance& known) const;
  // The row for a request: at its own indices if those are free, and else below index 0.
  Issuance row_for(Snapshot db, Issuance request) const;

 private:
  struct Entered {
    std::int64_t slot = 0;  // where its row starts
    Issuance request;
  };

  void consider(Issuance row);
  bool disproves(const Entered& rival) const;

  std::int64_t bill_;
  Issuance request_;
  std::optional<Entered> own_;
  std::vector<Entered> others_;
  bool has_unread_ = false;
};

}  // namespace pairgate::toll::backend
