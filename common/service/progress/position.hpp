// Which database this is, and how far it has come. For backups and restores, in either dialect.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "base/bytes.hpp"
#include "sql/database.hpp"

namespace pairgate::progress {

struct Position {
  Bytes id{};                  // empty until a Progress has first seen the database
  std::int64_t count = 0;      // of commits; on PostgreSQL, only of starts and setbacks
  std::int64_t lifted_to = 0;  // what was lost before this count has been dealt with
  bool is_backup = false;
};

// The database must have the tables.
Position position_of(sql::Database& database);
void set_position(sql::Database& database, const Position& position);

// The highest count that the state folder knows of for that database, if it has a sound mark.
std::optional<std::int64_t> marked_count(const std::filesystem::path& state, ByteView id);

// For a copy, such as back_up() lets one amend. Whoever serves it has had a setback.
void flag_as_backup(sql::Database& copy);

// Only for a restore that has itself recorded a setback: the database is no longer a backup, and
// its count is past its mark and past `other`, such as the count of the database that it replaces.
// Once that is committed and in its place, Progress::check() writes the mark.
void lift(sql::Database& database, const std::filesystem::path& state, std::int64_t other = 0);

// Deletes the mark of an SQLite database that has been deleted for good.
void forget(const std::filesystem::path& state, ByteView id);

}  // namespace pairgate::progress
