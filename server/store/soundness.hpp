// Whether the ledger agrees with itself. The calls are for use inside a transaction, on a database
// of the newest schema. Damage throws a corrupt sql::Error, whose message is a clause.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "store/scan.hpp"

namespace pairgate::store {

// The standings, the spent set and the meters; and in SQLite, the structure of the file.
void check_whole(sql::Database& database);

// Makes the sums anew from the spent set, and the meters from the issuances. It is for whoever has
// written to those tables by other means than the ledger's, in a transaction that writes alone.
void rebuild_sums(sql::Database& database);

// Makes a damaged ledger pass check_whole() if it can, and forgets the damage. `write` runs its
// action in a transaction that writes alone, so this is for use outside one.
using Writer = std::function<void(const std::function<void(sql::Database&)>&)>;
void mend_ledger(const Writer& write);
// Runs the action. If that finds the database past mending, it throws a Refusal that says so.
void mending(const std::function<void()>& action);

// Parts of check_whole(). The first returns the keys that are not closed.
std::vector<std::int64_t> check_standings(sql::Database& database);
void check_meters(sql::Database& database, std::int64_t key, const Pulse& pulse);

}  // namespace pairgate::store
