#include "store/change_log.hpp"

#include "postgres/version.hpp"

namespace pairgate::store {
namespace {

constexpr const char* revision_query =
    "SELECT number, stamp, (SELECT max(version) FROM schema_version)"
    " FROM changes ORDER BY number DESC LIMIT 1";

Revision revision_in(const sql::Statement* row) {
  if (!row) throw sql::Error(sql::Error::Kind::corrupt, "it has no revision");
  postgres::require_version(row->integer(2), postgres_schema());
  return {row->integer(0), row->integer(1)};
}

}  // namespace

Revision latest_revision(sql::Database& database) {
  sql::Statement row(database, revision_query);
  return revision_in(row.next() ? &row : nullptr);
}

Revision checked_revision(progress::Progress& progress, sql::Database& database) {
  const auto row = progress.checked_row(database, revision_query);
  return revision_in(row ? &*row : nullptr);
}

Revision log_change(sql::Database& database, const Revision& latest, Subject subject,
                    const std::string& name) {
  constexpr std::int64_t changes_kept = 10'000;
  const std::int64_t number = latest.number + 1;
  database.run("DELETE FROM changes WHERE number = ?", number - changes_kept);
  return {number, database.integer("INSERT INTO changes VALUES (?, ?, ?) RETURNING stamp", number,
                                   static_cast<int>(subject), name)};
}

std::optional<std::vector<std::string>> changed_names(sql::Database& database, Subject subject,
                                                      const Revision& since) {
  if (database.integer("SELECT count(*) FROM changes WHERE number = ? AND stamp = ?", since.number,
                       since.stamp) == 0)
    return std::nullopt;
  sql::Statement row(
      database,
      "SELECT DISTINCT subject, name FROM changes WHERE number > ? AND subject IN (?, ?)");
  std::vector<std::string> names;
  for (row.bind(since.number, static_cast<int>(Subject::everything), static_cast<int>(subject));
       row.next();) {
    if (static_cast<Subject>(row.integer(0)) == Subject::everything) return std::nullopt;
    names.push_back(row.text(1));
  }
  return names;
}

}  // namespace pairgate::store
