#include "store/merge_ledger.hpp"

#include <fmt/format.h>

#include <map>
#include <string>
#include <vector>

#include "postgres/array.hpp"
#include "postgres/copy.hpp"
#include "postgres/partition.hpp"
#include "store/schema.hpp"
#include "store/soundness.hpp"

namespace pairgate::store {
namespace {

using keys::Standing;
using postgres::Type;
using sql::Database;
using sql::Statement;
using AllStandings = std::map<std::int64_t, Standing>;

// A table whose rows never change. Its first two columns tell them apart.
struct RowSet {
  const char* table;
  const char* unique;
  const char* columns;
  std::vector<Type> types;
};

RowSet spent_rows() {
  return {"spent", "key, token", "key, token, spender", {Type::integer, Type::bytes, Type::bytes}};
}

RowSet issuance_rows() {
  return {"issuances",
          "caller, request_id",
          "caller, request_id, key, count, digest",
          {Type::text, Type::bytes, Type::integer, Type::integer, Type::bytes}};
}

// Runs `statement` with the first columns of the backup's rows under a key: in SQLite for each row,
// and in PostgreSQL for arrays of many. Returns the sum of what `result` gives for the runs.
template <class Result>
std::uint64_t feed_rows(Database& database, Statement& statement, Database& backup,
                        const RowSet& set, std::int64_t key, int columns, const Result& result) {
  constexpr std::size_t rows_in_an_array = 5000;
  std::uint64_t total = 0;
  std::vector<postgres::Array> arrays;
  const auto flush = [&] {
    statement.bind();
    for (int i = 0; i < columns; ++i) statement.set_value(i + 1, arrays[i].encoded());
    total += result(arrays[0].size());
    arrays.clear();
  };
  Statement row(backup, fmt::format("SELECT {} FROM {} WHERE key = ?", set.columns, set.table));
  for (row.bind(key); row.next();) {
    if (database.dialect() == sql::Dialect::sqlite) {
      statement.bind();
      for (int i = 0; i < columns; ++i)
        statement.set_value(i + 1, postgres::value_in(row, i, set.types[i]));
      total += result(1);
      continue;
    }
    for (int i = 0; i < columns; ++i) {
      if (i == std::ssize(arrays)) arrays.emplace_back(set.types[i]);
      arrays[i].add(postgres::value_in(row, i, set.types[i]));
    }
    if (arrays[0].size() == rows_in_an_array) flush();
  }
  if (!arrays.empty()) flush();
  return total;
}

bool lacks_any(Database& database, Database& backup, const RowSet& set, std::int64_t key) {
  Statement found(database,
                  fmt::format("SELECT count(*) FROM {} WHERE ({}) {}", set.table, set.unique,
                              database.either("= (?, ?)", "IN (SELECT * FROM unnest(?, ?))")));
  return feed_rows(database, found, backup, set, key, 2, [&](std::size_t asked) {
           found.next();
           return asked - found.integer(0);
         }) != 0;
}

std::uint64_t add_missing(Database& database, Database& backup, const RowSet& set,
                          std::int64_t key) {
  Statement insert(database,
                   fmt::format("INSERT INTO {} ({}) {}({}) ON CONFLICT DO NOTHING", set.table,
                               set.columns, database.either("VALUES ", "SELECT * FROM unnest"),
                               fmt::join(std::vector(set.types.size(), '?'), ", ")));
  return feed_rows(database, insert, backup, set, key, static_cast<int>(set.types.size()),
                   [&](std::size_t /*rows*/) {
                     insert.next();
                     return database.changes();
                   });
}

bool has_ended(Standing standing) {
  return standing == Standing::closed || standing == Standing::purged;
}

// Closing a key deletes its sums, so one that still has them was closed by damage.
AllStandings credible_standings(Database& database) {
  AllStandings all;
  Statement row(database,
                "SELECT position, standing, EXISTS (SELECT 1 FROM spent_sums WHERE key = position)"
                " FROM token_keys");
  while (row.next()) {
    const std::int64_t number = row.integer(1);
    const bool is_credible = number >= 0 && number <= static_cast<int>(Standing::purged) &&
                             (!has_ended(static_cast<Standing>(number)) || row.integer(2) == 0);
    all[row.integer(0)] = is_credible ? static_cast<Standing>(number) : Standing::suspended;
  }
  return all;
}

void put_entry(Database& database, const keys::ListRecords& list, std::int64_t position,
               Standing standing) {
  if (database.dialect() == sql::Dialect::postgres && standing != Standing::purged &&
      !postgres::has_partition(database, "spent", position))
    postgres::add_partition(database, "spent", position);
  database.run(
      "INSERT INTO token_keys VALUES (?1, ?2, 0, ?3, ?4)"
      " ON CONFLICT (position) DO UPDATE SET standing = ?2, entry = ?3, signature = ?4",
      position, standing, list.entries[position],
      position + 1 == std::ssize(list.entries) ? list.signature : Bytes());
}

// A closed key's issuances are deleted, so its meters are all that is left of them.
void raise_meters(Database& database, Database& backup, std::int64_t key) {
  const char* const greater = database.either("max", "greatest");
  Statement raise(database,
                  fmt::format("INSERT INTO meters VALUES (?, ?, ?) ON CONFLICT (key, caller)"
                              " DO UPDATE SET issued = {}(meters.issued, excluded.issued)",
                              greater));
  for (Statement row = backup.query("SELECT caller, issued FROM meters WHERE key = ?", key);
       row.next();)
    raise.run(key, row.text(0), row.integer(1));
  database.run(fmt::format("UPDATE token_keys SET issued = {}(issued, (SELECT coalesce(sum(issued),"
                           " 0) FROM meters WHERE key = ?1)) WHERE position = ?1",
                           greater),
               key);
}

// Rows that damage has made, or whose key has gone from the list with it.
void drop_strays(Database& database, std::int64_t list_size) {
  database.run("DELETE FROM token_keys WHERE position < 0 OR position >= ?", list_size);
  database.run("DELETE FROM meters WHERE key < 0 OR key >= ?", list_size);
  database.run("DELETE FROM issuances WHERE key < 0 OR key >= ? OR count < 0 OR count > ?",
               list_size, std::int64_t{token_list::max_issue_count});
  database.run("DELETE FROM spent WHERE length(token) <> ?1 OR length(spender) <> ?1",
               std::int64_t{sizeof(keys::Mark::Digest)});
}

}  // namespace

bool lacks_ledger_rows(Database& database, Database& backup) {
  const AllStandings ours = credible_standings(database);
  for (const auto& [key, theirs] : credible_standings(backup)) {
    const auto mine = ours.find(key);
    if (mine == ours.end()) return true;
    if (has_ended(mine->second)) continue;
    if (has_ended(theirs) || lacks_any(database, backup, issuance_rows(), key) ||
        lacks_any(database, backup, spent_rows(), key))
      return true;
  }
  return false;
}

LedgerChanges merge_ledger(Database& database, Database& backup, const keys::ListRecords& list) {
  const AllStandings ours = credible_standings(database);
  const AllStandings theirs = credible_standings(backup);
  const auto standing_in = [](const AllStandings& all, std::int64_t key) {
    const auto found = all.find(key);
    return found == all.end() ? Standing::suspended : found->second;
  };
  LedgerChanges changes;
  drop_strays(database, std::ssize(list.entries));
  for (std::int64_t key = 0; key < std::ssize(list.entries); ++key) {
    const Standing mine = standing_in(ours, key);
    const Standing other = standing_in(theirs, key);
    Standing standing = mine;
    if (!has_ended(mine) && has_ended(other)) {
      // The server then purges what this database still has.
      standing = ours.contains(key) ? Standing::closed : other;
      changes.closed += ours.count(key);
    }
    put_entry(database, list, key, standing);
    if (!has_ended(mine) && standing != Standing::purged) {
      changes.spends += add_missing(database, backup, spent_rows(), key);
      changes.issuances += add_missing(database, backup, issuance_rows(), key);
    }
    if (has_ended(standing)) raise_meters(database, backup, key);
  }
  rebuild_sums(database);
  return changes;
}

}  // namespace pairgate::store
