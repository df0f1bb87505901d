// What an import remembers of the rows that it has read.
#pragma once

#include <optional>

#include "sqlite/sqlite.hpp"

namespace pairgate::toll::office {

// Past a cache of 16 MiB, SQLite keeps it in a nameless file in $TMPDIR. So a file of any length is
// imported in the same memory.
class EarlierRows {
 public:
  // The row that had this plate first, if it is not this one.
  std::optional<std::uint64_t> claim_plate(std::string_view plate_key, std::uint64_t row) {
    return explaining([&]() -> std::optional<std::uint64_t> {
      add_plate_.run(plate_key, static_cast<std::int64_t>(row));
      if (database_.changes() > 0) return std::nullopt;
      return database_.integer("SELECT row FROM plates WHERE plate = ?", plate_key);
    });
  }

  // Only an account's first is kept.
  void add_opener(std::string_view account, std::span<const std::uint8_t> encoded_row) {
    explaining([&] { add_opener_.run(account, encoded_row); });
  }

  std::optional<std::string> opener_of(std::string_view account) {
    return explaining([&] {
      return find_opener_.bind(account).next() ? std::optional(find_opener_.text(0)) : std::nullopt;
    });
  }

 private:
  // The transaction never ends, so a page is written only when the cache is full.
  static sql::Database scratch() {
    sql::Database database = sql::sqlite_in_memory();
    database.execute(
        "PRAGMA temp_store = FILE; PRAGMA temp.journal_mode = OFF; PRAGMA temp.cache_size = -16384;"
        "CREATE TEMP TABLE plates (plate TEXT PRIMARY KEY, row INTEGER) WITHOUT ROWID;"
        "CREATE TEMP TABLE openers (account TEXT PRIMARY KEY, row BLOB) WITHOUT ROWID; BEGIN");
    return database;
  }

  template <class Action>
  static std::invoke_result_t<Action> explaining(Action action) try {
    return action();
  } catch (const sql::Error& error) {
    throw std::runtime_error(std::string("cannot keep the file's plates in $TMPDIR: ") +
                             error.what());
  }

  sql::Database database_ = scratch();
  sql::Statement add_plate_{database_, "INSERT OR IGNORE INTO plates VALUES (?, ?)"};
  sql::Statement add_opener_{database_, "INSERT OR IGNORE INTO openers VALUES (?, ?)"};
  sql::Statement find_opener_{database_, "SELECT row FROM openers WHERE account = ?"};
};

}  // namespace pairgate::toll::office
