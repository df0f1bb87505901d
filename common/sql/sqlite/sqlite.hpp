// SQLite's driver, and what only an SQLite database can do.
#pragma once

#include <filesystem>
#include <functional>

#include "sql/database.hpp"

namespace pairgate::sql {

// What a page that fails its checksum does to the statement that reads it. See checksums.hpp.
enum class BadPage { fail, note };

// A file that exists. Its bytes stay as they are unless something is written.
Database open_sqlite(const std::filesystem::path& file, BadPage on_bad_page = BadPage::fail);
Database sqlite_in_memory();

// Switches to a write-ahead log, so that readers and a writer do not wait for one another.
void use_log(Database& database);
// Moves the log into the file, and cuts it to nothing: no earlier state of a page is left.
void empty_log(Database& database);
// The same, but false at once if another connection is using the log.
bool try_empty_log(Database& database);
// Reads every page and index.
void check_integrity(Database& database);
// Gives `target` the contents of `source`, atomically. `before` runs first, while no other
// connection can write to the target. If it throws, nothing changes.
void replace_contents(Database& target, Database& source, const std::function<void()>& before = {});

}  // namespace pairgate::sql
