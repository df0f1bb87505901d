// Each page of a new SQLite file ends in a checksum, which is checked whenever the page is read
// from the file. Other programs can read such a file, but a page that one changes is then bad. The
// write-ahead log has SQLite's own checksums, which are checked only after a crash.
#pragma once

#include <functional>
#include <optional>

#include "sqlite/sqlite.hpp"

namespace pairgate::sql {

// False for a file from the first release, until it is rewritten.
bool has_checksums(Database& database);

// Builds the file afresh with new checksums, in one transaction, and so accepts any bad page that
// the connection lets by. It needs twice the file's size of free room beside it.
void rewrite_with_checksums(Database& database);

// The first that this connection has met, counting from 1. With BadPage::note, ask before a commit:
// a bad page that is written again gets a good checksum.
std::optional<std::int64_t> bad_page(Database& database);

// Reads every page that is in use and not cached, so give it a new connection. Throws an Error of
// the kind `corrupt`. It is faster than check_integrity(), and does not compare indices with
// tables.
void check_pages(Database& database);

// As open_sqlite(), but it also reads a file that is cut short, and passes over what it cannot
// parse of the schema.
Database open_for_salvage(const std::filesystem::path& file, BadPage on_bad_page);

// For pacing a scrub. The function is asked before each read from the file, and must not throw. If
// it says false, the statement fails: the caller must not take that for damage.
void before_each_read(Database& database, std::function<bool()> goes_on);

}  // namespace pairgate::sql
