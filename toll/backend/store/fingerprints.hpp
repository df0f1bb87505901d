// Of the values that a bill rests on, and that nothing else in the books repeats. Nothing outside
// the store includes this.
#pragma once

#include <fmt/format.h>

#include <initializer_list>

#include "base/packing.hpp"
#include "protocol/hashes.hpp"
#include "sql/database.hpp"

namespace pairgate::toll::backend {

inline sql::Error damage(const std::string& what) { return {sql::Error::Kind::corrupt, what}; }

// Never 0, and with room to add to it.
inline std::int64_t fingerprint_of(std::initializer_list<ByteView> fields) {
  const Digest digest = tagged_hash("fingerprint", fields);
  return static_cast<std::int64_t>(number_in(ByteView(digest).first(6))) + 1;
}

// A bill's fingerprint is this, plus the sum of its other numbers. So a statement that adds to one
// of those keeps it right by adding as much.
inline std::int64_t fingerprint_of_returns(ByteView cursor, std::int64_t returned,
                                           std::int64_t good, std::int64_t invalid) {
  if (cursor.empty() && returned == 0 && good == 0 && invalid == 0) return 0;
  return fingerprint_of({cursor, view_of(fmt::format("{} {} {}", returned, good, invalid))});
}

inline const std::string bill_numbers =
    "(vehicle + bills.period + bills.class + state + issued + unpaid + deposit + refunded)";

// For check_bill(), from `bills` joined to `vehicles`.
inline const std::string bill_proof =
    "bills.id, cursor, returned, good, invalid, bills.account,"
    " vehicles.account, bills.fingerprint - " +
    bill_numbers;

// Of a row that has those columns, from `first` on.
inline void check_bill(const sql::Statement& row, int first) {
  const auto number = [&](int column) { return row.integer(first + column); };
  const bool fits =
      row.is_null(first + 7) ||
      number(7) == fingerprint_of_returns(row.view(first + 1), number(2), number(3), number(4));
  if (!fits || row.text(first + 5) != row.text(first + 6))
    throw damage(fmt::format("bill {} is not as it was written", number(0)));
}

}  // namespace pairgate::toll::backend
