// The list of token keys, and where each entry stands.
#include "postgres/partition.hpp"
#include "store/schema.hpp"

namespace pairgate::store {
namespace {

using keys::Standing;
using sql::Database;
using sql::Statement;

constexpr std::int64_t rows_in_a_purge = 10'000;

constexpr std::int64_t stored(Standing standing) { return static_cast<std::int64_t>(standing); }

bool has_partitions(const Database& database) {
  return database.dialect() == sql::Dialect::postgres;
}

// Returns whether none is left.
bool purge_some_spent(Database& database, std::int64_t key) {
  if (has_partitions(database)) {
    postgres::drop_partition(database, "spent", key);
    return true;
  }
  database.run(
      "DELETE FROM spent WHERE key = ?1 AND token IN"
      " (SELECT token FROM spent WHERE key = ?1 LIMIT ?2)",
      key, rows_in_a_purge);
  return database.changes() < rows_in_a_purge;
}

}  // namespace

keys::ListRecords read_list(Database& database, std::size_t start) {
  keys::ListRecords list{start};
  const auto first = static_cast<std::int64_t>(start);
  Statement row(database,
                "SELECT position, entry, signature FROM token_keys WHERE position >= ?"
                " ORDER BY position");
  for (row.bind(start == 0 ? INT64_MIN : first); row.next();) {
    // A row that is out of its place must fail the list's check.
    list.entries.push_back(row.integer(0) == first + std::ssize(list.entries) ? row.bytes(1)
                                                                              : Bytes());
    list.signature = row.bytes(2);
  }
  return list;
}

void append_to_list(Database& database, const keys::ListRecords& listed, Standing standing) {
  for (auto position = static_cast<std::int64_t>(listed.start);
       const Bytes& entry : listed.entries) {
    if (has_partitions(database)) postgres::add_partition(database, "spent", position);
    database.run("INSERT INTO token_keys VALUES (?, ?, 0, ?, ?)", position++, stored(standing),
                 entry, &entry == &listed.entries.back() ? listed.signature : Bytes());
  }
}

std::size_t suspend_redemption(Database& database) {
  database.run("UPDATE token_keys SET standing = ? WHERE standing = ?", stored(Standing::suspended),
               stored(Standing::open));
  return database.changes();
}

std::size_t resume_redemption(Database& database, std::span<const token_list::EntryPtr> keys) {
  Statement resume(database,
                   "UPDATE token_keys SET standing = ? WHERE position = ? AND standing = ?");
  std::size_t resumed = 0;
  for (const token_list::EntryPtr& key : keys) {
    resume.run(stored(Standing::open), static_cast<std::int64_t>(key->position),
               stored(Standing::suspended));
    resumed += database.changes();
  }
  return resumed;
}

keys::Standings read_standings(Database& database) {
  static_assert(stored(Standing::purged) == 3);  // spelt out, so that the index applies
  keys::Standings standings;
  Statement row(database, "SELECT position, standing FROM token_keys WHERE standing <> 3");
  while (row.next()) standings[row.integer(0)] = static_cast<Standing>(row.integer(1));
  return standings;
}

bool purge_some(Database& database, const token_list::Entry& key) {
  const auto position = static_cast<std::int64_t>(key.position);
  // After a restore that has just been loaded, the position may be another key's.
  if (database.integer("SELECT count(*) FROM token_keys WHERE position = ? AND entry = ?", position,
                       key.encoding) == 0)
    return true;
  // A closed key accepts nothing new, so it needs no sums.
  database.run("DELETE FROM spent_sums WHERE key = ?", position);
  database.run("DELETE FROM unsummed WHERE key = ?", position);
  database.run(
      "DELETE FROM issuances WHERE (caller, request_id) IN"
      " (SELECT caller, request_id FROM issuances WHERE key = ? LIMIT ?)",
      position, rows_in_a_purge);
  const bool is_done = database.changes() < rows_in_a_purge && purge_some_spent(database, position);
  database.run("UPDATE token_keys SET standing = ? WHERE position = ?",
               stored(is_done ? Standing::purged : Standing::closed), position);
  return is_done;
}

}  // namespace pairgate::store
