// Meters, issuances and spent sets.
#include <algorithm>
#include <set>
#include <tuple>

#include "store/schema.hpp"

namespace pairgate::store {
namespace {

using keys::Charge;
using keys::Mark;
using keys::Standing;
using storage::Database;
using storage::Statement;

std::int64_t stored(std::uint64_t number) { return static_cast<std::int64_t>(number); }

bool is_same(ByteView a, ByteView b) { return std::equal(a.begin(), a.end(), b.begin(), b.end()); }

struct KeyRow {
  Standing standing;
  std::uint64_t issued;
};

// Nothing if a restore has come between the keys in memory and the database.
std::optional<KeyRow> row_of(Database& database, const token_list::Entry& key) {
  Statement row(database,
                "SELECT standing, issued FROM token_keys WHERE position = ? AND entry = ?");
  if (!row.bind(stored(key.position), key.encoding).next()) return std::nullopt;
  return KeyRow{static_cast<Standing>(row.integer(0)), static_cast<std::uint64_t>(row.integer(1))};
}

bool is_closed(Standing standing) {
  return standing != Standing::open && standing != Standing::suspended;
}

bool fits(Charge& charge, std::uint64_t used, std::uint64_t limit) {
  charge.remaining = limit - std::min(used, limit);
  return charge.count <= charge.remaining;
}

class SpentSet {
 public:
  explicit SpentSet(Database& database)
      : database_(database),
        insert_(database, "INSERT INTO spent VALUES (?, ?, ?) ON CONFLICT (key, token) DO NOTHING"),
        find_(database, "SELECT spender FROM spent WHERE key = ? AND token = ?") {}

  RedeemOutcome add(Mark& mark, Standing standing) {
    const std::int64_t key = stored(mark.key->position);
    const bool is_expired = mark.is_expired || is_closed(standing);
    if (!is_expired && standing == Standing::open) {
      insert_.run(key, mark.token, mark.spender);
      if (database_.changes() == 1) return RedeemOutcome::accepted;
    }
    const bool is_spent = find_.bind(key, mark.token).next();
    mark.repeat = is_spent && is_same(find_.view(0), mark.spender);
    if (mark.repeat) return RedeemOutcome::accepted;
    if (is_expired) return RedeemOutcome::expired_key;
    return is_spent ? RedeemOutcome::already_spent : RedeemOutcome::suspended;
  }

 private:
  Database& database_;
  Statement insert_;
  Statement find_;
};

}  // namespace

Charge::Result judge_charge(Database& database, Charge& charge) {
  using Result = Charge::Result;
  const std::optional<KeyRow> key = row_of(database, *charge.key);
  if (!key) return Result::stale;
  if (is_closed(key->standing)) return Result::closed;
  Statement earlier(database, "SELECT digest FROM issuances WHERE caller = ? AND request_id = ?");
  if (earlier.bind(charge.caller, charge.request_id).next())
    return is_same(earlier.view(0), charge.digest) ? Result::repeat : Result::id_reused;
  if (!charge.is_in_window) return Result::not_issuing;
  if (charge.quota != 0) {
    const std::int64_t used =
        database.integer("SELECT coalesce(sum(issued), 0) FROM meters WHERE key = ? AND caller = ?",
                         stored(charge.key->position), charge.caller);
    if (!fits(charge, used, charge.quota)) return Result::over_quota;
  }
  return fits(charge, key->issued, charge.key->key.cap) ? Result::charged : Result::over_cap;
}

void write_charges(Database& database, std::span<Charge* const> charges) {
  for (Charge* charge : charges) {
    charge->result = judge_charge(database, *charge);
    if (charge->result != Charge::Result::charged) continue;
    const std::int64_t key = stored(charge->key->position);
    const std::int64_t count = stored(charge->count);
    database.run("INSERT INTO issuances VALUES (?, ?, ?, ?, ?)", charge->caller, charge->request_id,
                 key, count, charge->digest);
    database.run(
        "INSERT INTO meters VALUES (?, ?, ?)"
        " ON CONFLICT (key, caller) DO UPDATE SET issued = issued + excluded.issued",
        key, charge->caller, count);
    database.run("UPDATE token_keys SET issued = issued + ? WHERE position = ?", count, key);
  }
}

void write_marks(Database& database, std::span<Mark* const> marks) {
  if (marks.empty()) return;
  // In the table's order, neighbours share pages. Among spends of one token, the first still wins.
  const auto is_before = [](const Mark* a, const Mark* b) {
    return std::tie(a->key->position, a->token) < std::tie(b->key->position, b->token);
  };
  const std::multiset sorted(marks.begin(), marks.end(), is_before);
  SpentSet spent(database);
  const token_list::Entry* key = nullptr;
  std::optional<KeyRow> row;
  for (Mark* mark : sorted) {
    if (mark->key != key) row = row_of(database, *mark->key);
    key = mark->key;
    mark->outcome = row ? spent.add(*mark, row->standing) : RedeemOutcome::suspended;
  }
}

std::vector<keys::Issuance> read_issuances(Database& database, const std::string& caller,
                                           ByteView after, std::size_t limit) {
  Statement row(database,
                "SELECT key, request_id, count FROM issuances"
                " WHERE caller = ? AND request_id > ? ORDER BY request_id LIMIT ?");
  row.bind(caller, after, stored(limit));
  std::vector<keys::Issuance> page;
  while (row.next()) {
    page.push_back({static_cast<std::size_t>(row.integer(0)), row.bytes(1),
                    static_cast<std::uint32_t>(row.integer(2))});
  }
  return page;
}

std::vector<keys::Meter> read_meters(Database& database, std::size_t key,
                                     const std::optional<std::string>& after, std::size_t limit) {
  Statement row(database,
                "SELECT caller, issued FROM meters"
                " WHERE key = ? AND caller >= ? ORDER BY caller LIMIT ?");
  // No name has a character below this one.
  row.bind(stored(key), after ? *after + '\1' : "", stored(limit));
  std::vector<keys::Meter> page;
  while (row.next()) page.push_back({row.text(0), static_cast<std::uint64_t>(row.integer(1))});
  return page;
}

}  // namespace pairgate::store
