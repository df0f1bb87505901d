// The tables in which a database keeps its progress. They begin empty, so a copy can fill them.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>

namespace pairgate::progress {

// These are part of released scripts, so they never change.
inline constexpr std::string_view sqlite_tables = R"(
CREATE TABLE progress (
  one INTEGER PRIMARY KEY CHECK (one = 1), id BLOB NOT NULL, count INTEGER NOT NULL,
  lifted_to INTEGER NOT NULL, is_backup INTEGER NOT NULL);
)";

// The last two describe one server and its replicas, so a copy to or from SQLite leaves them out.
inline constexpr std::string_view postgres_tables = R"(
CREATE TABLE progress (
  one BIGINT PRIMARY KEY CHECK (one = 1), id BYTEA NOT NULL, count BIGINT NOT NULL,
  lifted_to BIGINT NOT NULL, is_backup BIGINT NOT NULL);
CREATE TABLE progress_host (
  one BIGINT PRIMARY KEY CHECK (one = 1), system BIGINT NOT NULL, timeline BIGINT NOT NULL,
  is_synchronous BIGINT NOT NULL, life TEXT NOT NULL, is_waiting BIGINT NOT NULL);
CREATE TABLE progress_lanes (
  replica TEXT COLLATE "C", lane BIGINT, commits BIGINT NOT NULL, era BIGINT NOT NULL,
  presence BIGINT NOT NULL, PRIMARY KEY (replica, lane)) WITH (fillfactor = 20);
)";

// A script that makes those tables, and then does what `rest` says:
//
//   constexpr auto version_2 = progress::script<progress::sqlite_tables>("CREATE TABLE ...");
//   constexpr std::array migrations{version_1, version_2.data()};
template <const std::string_view& tables, std::size_t size>
// NOLINTNEXTLINE(modernize-avoid-c-arrays): it takes a literal
consteval auto script(const char (&rest)[size]) {
  std::array<char, tables.size() + size> whole{};
  std::copy_n(rest, size, std::copy(tables.begin(), tables.end(), whole.begin()));
  return whole;
}

}  // namespace pairgate::progress
