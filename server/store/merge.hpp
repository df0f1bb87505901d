// The heart of a restore: one transaction that gives a database all that a backup knows.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "keys/merge.hpp"
#include "store/backup.hpp"
#include "store/merge_ledger.hpp"

namespace pairgate::store {

// A backup that is checked, and in the newest schema. It is only read.
struct MergeSource {
  sql::Database& database;
  keys::StoredKey::SealerPtr sealer;
  const keys::WrappingKey& key;
};

// What is known of the database before the merge.
struct MergeTarget {
  const keys::WrappingKey& key;  // the server's, which the result is sealed under
  std::filesystem::path state;
  bool is_served = false;
  // A copy is kept, so the merge may go on where no wrapping key opens its keys.
  bool is_kept = false;
  // If it has lost its id, it takes the backup's: it stands where that database stood.
  bool is_successor = false;
  // Why it is not whole, as a clause.
  std::optional<std::string> flaw{};
};

struct Merged {
  Tally tally;                         // of the result
  std::optional<std::string> setback;  // why the database was not whole
  keys::MergedKeys keys;
  LedgerChanges ledger{};
  std::vector<std::string> doubtful_callers{};
  std::size_t suspended = 0;  // versions of token keys
  bool was_locked = false;    // no wrapping key opened the database's keys
};

// The database is sealed under a wrapping key that was not given.
class LockedOut : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

// The long part of judging whether the database is whole, for a transaction that only reads. So
// restoring over one that is holds up no spend.
std::optional<std::string> find_flaw(sql::Database& database, sql::Database& backup);

// For a transaction that writes alone. Throws keys::Conflict and LockedOut.
Merged merge_into(sql::Database& database, const MergeTarget& target, const MergeSource& backup);

}  // namespace pairgate::store
