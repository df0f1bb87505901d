// The table `changes`, which says what replicas have written to keys and callers. Calls throw
// sql::Error.
#pragma once

#include "deployment/postgres.hpp"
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
inline Revision latest_revision(sql::Database& database) {
  sql::Statement row(database,
                     "SELECT number, stamp, (SELECT max(version) FROM schema_version)"
                     " FROM changes ORDER BY number DESC LIMIT 1");
  if (!row.next()) throw sql::Error(sql::Error::Kind::corrupt, "it has no revision");
  postgres::require_version(row.integer(2), postgres_schema());
  return {row.integer(0), row.integer(1)};
}

inline Revision log_change(sql::Database& database, const Revision& latest, Subject subject,
                           const std::string& name) {
  constexpr std::int64_t changes_kept = 10'000;
  const std::int64_t number = latest.number + 1;
  database.run("DELETE FROM changes WHERE number = ?", number - changes_kept);
  return {number, database.integer("INSERT INTO changes VALUES (?, ?, ?) RETURNING stamp", number,
                                   static_cast<int>(subject), name)};
}

// Of those that have changed since. Nothing if that may be all of them.
inline std::optional<std::vector<std::string>> changed_names(sql::Database& database,
                                                             Subject subject,
                                                             const Revision& since) {
  if (database.integer("SELECT count(*) FROM changes WHERE number = ? AND stamp = ?", since.number,
                       since.stamp) == 0)
    return std::nullopt;
  sql::Statement row(
      database,
      "SELECT DISTINCT subject, name FROM changes WHERE number > ? AND subject IN (0, ?)");
  std::vector<std::string> names;
  for (row.bind(since.number, static_cast<int>(subject)); row.next();) {
    if (static_cast<Subject>(row.integer(0)) == Subject::everything) return std::nullopt;
    names.push_back(row.text(1));
  }
  return names;
}

}  // namespace pairgate::store
