// The table `changes`, which says what replicas have written to keys and callers. Calls throw
// sql::Error.
#pragma once

#include "progress/progress.hpp"
#include "store/schema.hpp"

namespace pairgate::store {

// These numbers are stored.
enum class Subject { everything = 0, key = 1, caller = 2 };

struct Revision {
  std::int64_t number = -1;
  std::int64_t stamp = 0;

  friend bool operator==(const Revision&, const Revision&) = default;
};

// One statement, so it needs no transaction.
Revision latest_revision(sql::Database& database);
// The same, outside a transaction, once any setback has been dealt with.
Revision checked_revision(progress::Progress& progress, sql::Database& database);

Revision log_change(sql::Database& database, const Revision& latest, Subject subject,
                    const std::string& name);

// Of those that have changed since. Nothing if that may be all of them.
std::optional<std::vector<std::string>> changed_names(sql::Database& database, Subject subject,
                                                      const Revision& since);

}  // namespace pairgate::store
