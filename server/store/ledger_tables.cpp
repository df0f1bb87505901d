// Meters and issuances.
#include <algorithm>

#include "store/schema.hpp"

namespace pairgate::store {
namespace {

using keys::Charge;
using keys::Standing;
using sql::Database;
using sql::Statement;

std::int64_t stored(std::uint64_t number) { return static_cast<std::int64_t>(number); }

bool fits(Charge& charge, std::uint64_t used, std::uint64_t limit) {
  charge.remaining = limit - std::min(used, limit);
  return charge.count <= charge.remaining;
}

}  // namespace

std::optional<KeyRow> row_of(Database& database, const token_list::Entry& key) {
  Statement row(database,
                "SELECT standing, issued FROM token_keys WHERE position = ? AND entry = ?");
  if (!row.bind(stored(key.position), key.encoding).next()) return std::nullopt;
  return KeyRow{static_cast<Standing>(row.integer(0)), static_cast<std::uint64_t>(row.integer(1))};
}

Charge::Result judge_charge(Database& database, Charge& charge) {
  using Result = Charge::Result;
  const std::optional<KeyRow> key = row_of(database, *charge.key);
  if (!key) return Result::stale;
  if (key->is_closed()) return Result::closed;
  Statement earlier(database, "SELECT digest FROM issuances WHERE caller = ? AND request_id = ?");
  if (earlier.bind(charge.caller, charge.request_id).next())
    return std::ranges::equal(earlier.view(0), charge.digest) ? Result::repeat : Result::id_reused;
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
        " ON CONFLICT (key, caller) DO UPDATE SET issued = meters.issued + excluded.issued",
        key, charge->caller, count);
    database.run("UPDATE token_keys SET issued = issued + ? WHERE position = ?", count, key);
  }
}

std::vector<keys::Issuance> read_issuances(Database& database, const std::string& caller,
                                           ByteView after, std::size_t limit) {
  Statement row(database,
                "SELECT key, request_id, count FROM issuances"
                " WHERE caller = ? AND request_id > ? ORDER BY request_id LIMIT ?");
  return row.bind(caller, after, stored(limit)).all([](const Statement& each) {
    return keys::Issuance{each.get<std::size_t>(0), each.bytes(1), each.get<std::uint32_t>(2)};
  });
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
