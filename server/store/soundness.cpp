#include "store/soundness.hpp"

#include <map>

#include "store/schema.hpp"
#include "store/spent_sums.hpp"

namespace pairgate::store {

using sql::Database;
using sql::Statement;

static_assert(static_cast<int>(keys::Standing::open) == 0 &&
              static_cast<int>(keys::Standing::suspended) == 1 &&
              static_cast<int>(keys::Standing::purged) == 3);

std::vector<std::int64_t> check_standings(Database& database) {
  // The sum keeps the index out of it.
  std::vector<std::int64_t> unclosed;
  keys::Standings standings;
  for (Statement row(database, "SELECT position, standing FROM token_keys WHERE standing + 0 <> 3");
       row.next();) {
    const std::int64_t standing = row.integer(1);
    if (standing < 0 || standing > 3) found_damage("a token key has no valid standing");
    if (standing <= 1) unclosed.push_back(row.integer(0));
    standings[row.integer(0)] = static_cast<keys::Standing>(standing);
  }
  if (standings != read_standings(database))
    found_damage("the token keys do not match their index");
  if (database.integer("SELECT count(*) FROM (SELECT DISTINCT key FROM spent_sums) summed WHERE key"
                       " NOT IN (SELECT position FROM token_keys WHERE standing IN (0, 1))") != 0)
    found_damage("a token key that has spent tokens is missing or closed");
  return unclosed;
}

void check_meters(Database& database, std::int64_t key, const Pulse& pulse) {
  const std::string of_key = " WHERE key = " + std::to_string(key);
  // Unsigned, since damage may make them overflow.
  std::map<std::string, std::uint64_t> unmetered;
  std::uint64_t total = 0;
  scan(database, "caller_counts", "SELECT caller, count FROM issuances" + of_key, pulse,
       [&](const Statement& row) {
         unmetered[row.text(0)] += row.integer(1);
         total += row.integer(1);
       });
  scan(database, "caller_counts", "SELECT caller, issued FROM meters" + of_key, pulse,
       [&](const Statement& row) { unmetered[row.text(0)] -= row.integer(1); });
  total -= database.integer("SELECT issued FROM token_keys WHERE position = ?", key);
  for (const auto& [caller, count] : unmetered) total |= count;
  if (total != 0) found_damage("the meters do not match the issuances");
}

void check_whole(Database& database) {
  if (database.dialect() == sql::Dialect::sqlite) sql::check_integrity(database);
  for (const std::int64_t key : check_standings(database)) {
    for (int bucket = 0; bucket < bucket_count;) bucket = check_spent(database, key, bucket, {});
    check_meters(database, key, {});
  }
}

void rebuild_sums(Database& database) {
  database.execute(R"(
DELETE FROM spent_sums;
DELETE FROM unsummed;
INSERT INTO unsummed SELECT position, 0 FROM token_keys WHERE standing IN (0, 1);
DELETE FROM meters WHERE key IN (SELECT key FROM unsummed);
INSERT INTO meters SELECT key, caller, sum(count) FROM issuances
  WHERE key IN (SELECT key FROM unsummed) GROUP BY key, caller;
UPDATE token_keys SET issued = (SELECT coalesce(sum(issued), 0) FROM meters WHERE key = position)
  WHERE standing IN (0, 1))");
  while (sum_some(database)) {
  }
}

}  // namespace pairgate::store
