#include "toll_store/checks.hpp"

#include <map>

#include "protocol/schedule.hpp"
#include "toll_store/fingerprints.hpp"
#include "toll_store/ledger.hpp"
#include "toll_store/periods.hpp"
#include "toll_store/queries.hpp"
#include "toll_store/vehicles.hpp"

namespace pairgate::toll::backend {
namespace {

constexpr int rows_in_a_step = 2000;

// Gives `check` the table's ids in ranges, each from past its first bound up to its second. In the
// snapshot that has no more, it calls `finish`.
void for_each_range(const StepRunner& run, std::string_view table,
                    const std::function<void(Snapshot, std::int64_t, std::int64_t)>& check,
                    const std::function<void(Snapshot)>& finish = {}) {
  const std::string query = fmt::format(
      "SELECT max(id), count(*) FROM (SELECT id FROM {} WHERE id > ? ORDER BY id LIMIT ?) ids",
      table);
  std::int64_t after = 0;
  for (bool has_more = true; has_more;) {
    run([&](Snapshot db) {
      Row range = db->query(query, after, rows_in_a_step);
      range.next();
      has_more = range.integer(1) == rows_in_a_step;
      check(db, after, range.integer(0));
      after = range.integer(0);
      if (!has_more && finish) finish(db);
    });
  }
}

// The query gives what is wrong, for the message.
void require_none(Row rows, std::string_view before, std::string_view after) {
  if (rows.next()) throw damage(fmt::format("{} {} {}", before, rows.text(0), after));
}

void check_schedule(Snapshot db) {
  const std::vector<ScheduleEntry> entries = schedule_after(db, 0);
  if (entries.empty()) return;
  try {
    Schedule schedule(entries.front().list_key);
    for (const ScheduleEntry& each : entries) schedule.append(each.period);
    schedule.accept(entries.back().signature);
    for (std::uint32_t number = 1; number <= schedule.period_count(); ++number)
      check_prices(db, *schedule.find(number));
  } catch (const KeyListError& error) {
    throw damage(std::string("the schedule is not as it was signed: ") + error.what());
  }
}

void check_bills(Snapshot db, std::int64_t after, std::int64_t last) {
  Row row = db->query(
      "SELECT issued - (SELECT coalesce(sum(count), 0) FROM issuances WHERE bill = bills.id), " +
          bill_proof +
          " FROM bills LEFT JOIN vehicles ON vehicles.id = vehicle"
          " WHERE bills.id > ? AND bills.id <= ?",
      after, last);
  while (row.next()) {
    check_bill(row, 1);
    if (row.integer(0) != 0)
      throw damage(fmt::format("bill {} does not match its issuances", row.integer(1)));
  }
}

void check_totals(Snapshot db, std::uint32_t period) {
  Row kept =
      db->query("SELECT vehicles, settled, issued, refunded FROM totals WHERE period = ?", period);
  Row counted = db->query(
      "SELECT count(*), count(*) FILTER (WHERE state = ?), sum(issued), sum(refunded) FROM bills"
      " WHERE period = ?",
      v1::BILL_STATE_SETTLED, period);
  const bool has_totals = kept.next();
  counted.next();
  for (int column = 0; column < 4; ++column) {
    if (counted.integer(column) != (has_totals ? kept.integer(column) : 0))
      throw damage(fmt::format("the totals of period {} do not match its bills", period));
  }
}

// Entries are only appended, so what each range earned can be carried on to the last.
void check_entries(const StepRunner& run) {
  std::map<std::pair<std::int64_t, std::string>, Money> unmatched;
  const auto add = [&](Row rows) {
    while (rows.next()) unmatched[{rows.integer(0), rows.text(1)}] += rows.integer(2);
  };
  const auto check = [&](Snapshot db, std::int64_t after, std::int64_t last) {
    require_none(db->query("SELECT id FROM entries WHERE id > ? AND id <= ? AND"
                           " (SELECT coalesce(sum(amount), 1) FROM postings WHERE entry = id) != 0",
                           after, last),
                 "entry", "does not add up");
    add(db->query(
        "SELECT period, book, sum(amount) FROM entries JOIN postings ON entry = id"
        " WHERE id > ?1 AND id <= ?2 AND entry > ?1 AND entry <= ?2 AND book IN (?3, ?4, ?5)"
        " GROUP BY period, book",
        after, last, book::tolls, book::fines, book::corrections));
  };
  for_each_range(run, "entries", check, [&](Snapshot db) {
    add(db->query("SELECT period, book, sum(amount) FROM revenue GROUP BY period, book"));
    for (const auto& [where, amount] : unmatched) {
      if (amount != 0)
        throw damage(
            fmt::format("the revenue of period {} does not match its entries", where.first));
    }
  });
}

void check_balances(const StepRunner& run) {
  std::string after;
  for (bool has_more = true; has_more;) {
    run([&](Snapshot db) {
      Row row = db->query(
          "SELECT name, balance - (SELECT coalesce(sum(amount), 0) FROM entries JOIN postings"
          " ON entry = id AND book = ? WHERE account = name) FROM accounts"
          " WHERE name > ? ORDER BY name LIMIT ?",
          book::account, after, rows_in_a_step / 4);
      for (has_more = false; row.next(); has_more = true) {
        after = row.text(0);
        if (row.integer(1) != 0) throw damage("an account's balance does not match its entries");
      }
    });
  }
}

}  // namespace

void check_prices(Snapshot db, const v1::Period& period) {
  Row row = db->query("SELECT class, price FROM classes WHERE period = ? ORDER BY class",
                      period.number());
  for (int index = 0; index < period.tariff().classes_size(); ++index) {
    if (!row.next() || row.integer(0) != index ||
        row.integer(1) != period.tariff().classes(index).price())
      throw damage("the prices of " + period.name() + " are not those of its tariff");
  }
}

bool check_books(const StepRunner& run) {
  run(check_schedule);
  bool lacks_fingerprints = false;
  for_each_range(run, "vehicles", [&](Snapshot db, std::int64_t after, std::int64_t last) {
    if (!check_vehicles(db, after, last)) lacks_fingerprints = true;
  });
  for_each_range(run, "bills", check_bills);
  std::vector<std::uint32_t> periods;
  run([&](Snapshot db) {
    periods = db->query("SELECT period FROM classes UNION SELECT period FROM totals")
                  .all(first_column<std::uint32_t>);
  });
  for (const std::uint32_t period : periods) run([&](Snapshot db) { check_totals(db, period); });
  check_entries(run);
  check_balances(run);
  return lacks_fingerprints;
}

std::optional<std::string> damage_in(const std::exception& error) {
  const auto* failure = dynamic_cast<const sql::Error*>(&error);
  if (failure == nullptr || failure->kind() != sql::Error::Kind::corrupt) return std::nullopt;
  return failure->what();
}

}  // namespace pairgate::toll::backend
