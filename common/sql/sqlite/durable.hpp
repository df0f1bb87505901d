// An SQLite database's life on disk: making it, migrating it, and backing it up.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <span>

#include "sqlite/sqlite.hpp"

namespace pairgate::sql {

// What SQLite adds to a database's name, for the files that make it up.
inline constexpr std::array<const char*, 3> file_suffixes{"", "-wal", "-shm"};

struct Schema {
  std::int32_t application_id;
  // Script i leads from version i to version i + 1. A released script never changes.
  std::span<const char* const> migrations;
  // Whether opening a file that has no checksums rewrites it with them.
  bool adds_checksums = false;
};

// 0 if the database is empty. Throws WrongSchema. Writes nothing.
std::size_t schema_version(Database& database, const Schema& schema);

// Runs the scripts that it lacks, each in a transaction of its own. Throws WrongSchema.
void migrate(Database& database, const Schema& schema);

enum class Journal {
  log,       // readers and a writer do not wait for one another
  rollback,  // the file alone holds every commit, so it can be copied or deleted by itself
};

// Opens the file or makes it, for its owner alone, and migrates it. If this throws WrongSchema, the
// file is untouched.
Database open_database(const std::filesystem::path& file, const Schema& schema,
                       Journal journal = Journal::log, BadPage on_bad_page = BadPage::fail);

// Writes the database, as it is at one moment, to one new file for its owner alone. Writers need
// not stop. The name appears only once the file is whole, and never replaces another.
// `amend` may change the copy before that.
void back_up(Database& database, const std::filesystem::path& file,
             const std::function<void(Database&)>& amend = {});

// Whether the file is missing or empty.
bool is_blank(const std::filesystem::path& file);

}  // namespace pairgate::sql
