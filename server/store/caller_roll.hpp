// The roll: every caller that a database has or has deleted, checked against its tag and the root.
// These calls are for use inside a transaction.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "callers/caller.hpp"
#include "sql/database.hpp"
#include "store/caller_tables.hpp"
#include "store/caller_tags.hpp"

namespace pairgate::store {

struct RollEntry {
  // With its doubts. If it is not sound, it has only its name and the credentials that it claims.
  callers::Caller caller;
  std::int64_t revision = 0;
  bool is_deleted = false;
  bool is_unsaved = false;  // its state is not the stored one
};

struct Roll {
  std::map<std::string, RollEntry> entries;
  std::int64_t revision = 0;  // the root's, or the highest that is known
  bool is_inherited = false;  // from a release that had no tags, so it was taken on trust
  bool is_rooted = false;     // the stored root is that of the stored states
  bool was_altered = false;   // there is a root, but it is not that

  void hold_all();
};

// Everything is held if the root is missing or wrong, or is older than `least_revision`.
Roll read_roll(Sealed from, std::int64_t least_revision = 0);
// Writes the unsaved states and a new root, but not the records. It raises the seal's format.
void write_roll(Sealed to, Roll& roll);

// Nothing if it does not open.
std::optional<CallerRoot> read_root(sql::Database& database, const CallerTags& tags);
// Writes one caller, with its state and the root. If `caller` is null, it is deleted.
void write_change(sql::Database& database, CallerTags& tags, CallerRoot& root,
                  const std::string& name, const callers::Caller* caller);
// The same with no key, which leaves it untagged.
void write_untagged(sql::Database& database, const callers::Caller& caller);

// Later than `after`, and unlike that of any change to another copy of the database.
std::int64_t next_revision(std::int64_t after);

}  // namespace pairgate::store
