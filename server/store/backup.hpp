// Work on a whole database. What the operator got wrong throws std::invalid_argument.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>

#include "keys/wrapping_key.hpp"
#include "sql/database.hpp"

namespace pairgate::store {

struct Tally {
  std::size_t keys = 0;
  std::size_t callers = 0;
};

Tally tally_of(sql::Database& database);

// A file that exists and has our schema, in any version. Throws sql::WrongSchema.
sql::Database open_existing(const std::filesystem::path& file);

struct BackedUp {
  Tally tally;
  bool opened_keys = false;  // and so has checked their secrets
};

// Safe while a server runs. It checks the database and the copy whole; if it finds damage, it makes
// no file, and tells the server. The secrets stay sealed, so the wrapping key is only for checking
// them. The copy is flagged, so that serving it is a setback.
BackedUp back_up(const std::filesystem::path& database, const std::filesystem::path& backup,
                 const std::optional<keys::WrappingKey>& key = {});

// The same from PostgreSQL, into the same kind of file.
BackedUp back_up_postgres(const std::string& url, const std::filesystem::path& backup,
                          const std::optional<keys::WrappingKey>& key = {});

// Fills a new PostgreSQL database, and keeps the SQLite one from being served again. No server may
// run on it. Returns how many rows were copied and checked.
std::uint64_t move_to_postgres(const std::filesystem::path& database, const std::string& url,
                               const std::filesystem::path& data_folder,
                               const std::filesystem::path& state);

}  // namespace pairgate::store
