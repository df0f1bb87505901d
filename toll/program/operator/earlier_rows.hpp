// What an import remembers of the rows that it has read.
#pragma once

#include <optional>

#include "sqlite/sqlite.hpp"

namespace pairgate::toll::operating {

// Past a cache of 16 MiB, SQLite keeps it in a nameless file in $TMPDIR. So a file of any length is
// imported in the same memory.
class EarlierRows {
 public:
  // The row that had this plate first, if it is not this one.
  std::optional<std::uint64_t> claim_plate(std::string_view plate_key, std::uint64_t row);

  // Only an account's first is kept.
  void add_opener(std::string_view account, std::span<const std::uint8_t> encoded_row);
  std::optional<std::string> opener_of(std::string_view account);

 private:
  static sql::Database scratch();

  sql::Database database_ = scratch();
  sql::Statement add_plate_{database_, "INSERT OR IGNORE INTO plates VALUES (?, ?)"};
  sql::Statement add_opener_{database_, "INSERT OR IGNORE INTO openers VALUES (?, ?)"};
  sql::Statement find_opener_{database_, "SELECT row FROM openers WHERE account = ?"};
};

}  // namespace pairgate::toll::operating
