// Work on all of a database's callers at once, inside a transaction, on SQLite or PostgreSQL.
#pragma once

#include <string>
#include <vector>

#include "keys/sealer.hpp"
#include "sql/database.hpp"

namespace pairgate::store {

struct Sealed {
  sql::Database& database;
  const keys::Sealer& sealer;
};

// For a setback. It needs no key, and only the key undoes it. Callers that are in memory must be
// loaded again.
void hold_credentials(sql::Database& database);

// For when the keys are sealed again. A corrupt record stays corrupt, and a hold stays.
void reseal_callers(sql::Database& database, const keys::Sealer& from, const keys::Sealer& to);

// Whether every record is as a server wrote it.
bool callers_are_sound(Sealed which);
// Whether `backup` has a change to a caller that `live` has never had.
bool lacks_caller_changes(Sealed live, Sealed backup);

// Keeps, for each caller, the record that has followed the other. Where neither has, it keeps every
// deletion, revocation and narrowing, and returns the caller's name if one of the two records is
// wider than the result. Every credential is then held.
std::vector<std::string> merge_callers(Sealed into, Sealed other);

}  // namespace pairgate::store
