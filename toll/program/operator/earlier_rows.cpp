#include "program/operator/earlier_rows.hpp"

namespace pairgate::toll::operating {
namespace {

template <class Action>
std::invoke_result_t<Action> explaining(Action action) try {
  return action();
} catch (const sql::Error& error) {
  throw std::runtime_error(std::string("cannot keep the file's plates in $TMPDIR: ") +
                           error.what());
}

}  // namespace

std::optional<std::uint64_t> EarlierRows::claim_plate(std::string_view plate_key,
                                                      std::uint64_t row) {
  return explaining([&]() -> std::optional<std::uint64_t> {
    add_plate_.run(plate_key, static_cast<std::int64_t>(row));
    if (database_.changes() > 0) return std::nullopt;
    return database_.integer("SELECT row FROM plates WHERE plate = ?", plate_key);
  });
}

void EarlierRows::add_opener(std::string_view account, std::span<const std::uint8_t> encoded_row) {
  explaining([&] { add_opener_.run(account, encoded_row); });
}

std::optional<std::string> EarlierRows::opener_of(std::string_view account) {
  return explaining([&] {
    return find_opener_.bind(account).next() ? std::optional(find_opener_.text(0)) : std::nullopt;
  });
}

// The transaction never ends, so a page is written only when the cache is full.
sql::Database EarlierRows::scratch() {
  sql::Database database = sql::sqlite_in_memory();
  database.execute(
      "PRAGMA temp_store = FILE; PRAGMA temp.journal_mode = OFF; PRAGMA temp.cache_size = -16384;"
      "CREATE TEMP TABLE plates (plate TEXT PRIMARY KEY, row INTEGER) WITHOUT ROWID;"
      "CREATE TEMP TABLE openers (account TEXT PRIMARY KEY, row BLOB) WITHOUT ROWID; BEGIN");
  return database;
}

}  // namespace pairgate::toll::operating
