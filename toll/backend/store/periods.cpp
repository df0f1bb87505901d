#include "toll_store/periods.hpp"

#include "protocol/tariff.hpp"
#include "toll_store/ledger.hpp"
#include "toll_store/queries.hpp"
#include "toll_store/recovery.hpp"

namespace pairgate::toll::backend {
namespace {

void report_revenue(Snapshot db, v1::PeriodReport& report) {
  Row days = db->query(
      "SELECT day, sum(amount) FILTER (WHERE book = ?), sum(amount) FILTER (WHERE book = ?),"
      " sum(amount) FILTER (WHERE book = ?) FROM revenue WHERE period = ? GROUP BY day ORDER BY "
      "day",
      book::tolls, book::fines, book::corrections, report.period().number());
  v1::Revenue& total = *report.mutable_total();
  while (days.next()) {
    v1::Revenue& each = *report.add_revenue();
    each.set_start_time(days.integer(0));
    each.set_tolls(days.integer(1));
    each.set_fines(days.integer(2));
    each.set_corrections(days.integer(3));
    total.set_tolls(total.tolls() + each.tolls());
    total.set_fines(total.fines() + each.fines());
    total.set_corrections(total.corrections() + each.corrections());
  }
}

void report_traffic(Snapshot db, v1::PeriodReport& report) {
  Row hours = db->query(
      "SELECT hour, passages, sightings, suspicions FROM traffic WHERE period = ? ORDER BY hour",
      report.period().number());
  while (hours.next()) {
    v1::Traffic& each = *report.add_traffic();
    each.set_start_time(hours.integer(0));
    each.set_passages(hours.integer(1));
    each.set_sightings(hours.integer(2));
    each.set_suspicions(hours.integer(3));
    report.set_sightings(report.sightings() + each.sightings());
  }
}

}  // namespace

std::vector<ScheduleEntry> schedule_after(Snapshot db, std::size_t position) {
  Row rows = db->query(
      "SELECT entry, signature, key_name, list_key FROM schedule WHERE position > ?"
      " ORDER BY position",
      stored(position));
  return rows.all([](const Row& row) {
    return ScheduleEntry{row.text(0), row.bytes(1), row.text(2), row.bytes(3)};
  });
}

ScheduleKey schedule_key(Snapshot db) {
  Row first = db->query("SELECT key_name, list_key FROM schedule LIMIT 1");
  return first.next() ? ScheduleKey{first.text(0), first.bytes(1)} : ScheduleKey();
}

bool add_to_schedule(Transaction db, std::size_t position, const ScheduleEntry& entry) {
  db->run("INSERT INTO schedule VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING", stored(position),
          view_of(entry.period), entry.signature, entry.key_name, entry.list_key);
  return db->changes() != 0;
}

ClassTerms class_terms(Snapshot db, std::uint32_t period, int index) {
  Row row = db->query("SELECT price, key_name FROM classes WHERE period = ? AND class = ?", period,
                      index);
  row.next();
  return {row.integer(0), row.text(1)};
}

void add_classes(Transaction db, const v1::Period& period, std::span<const std::string> key_names) {
  for (int i = 0; i < period.keys_size(); ++i) {
    db->run("INSERT INTO classes VALUES (?, ?, ?, ?)", period.number(), i,
            period.tariff().classes(i).price(), key_names[i]);
  }
}

std::vector<std::uint32_t> periods_with_unknown_keys(Snapshot db) {
  Row rows = db->query(
      "SELECT period FROM classes WHERE key_name LIKE '%/unknown' EXCEPT SELECT period FROM "
      "closed");
  return rows.all(first_column<std::uint32_t>);
}

void set_key_name(Transaction db, std::uint32_t period, int index, std::string_view name) {
  db->run("UPDATE classes SET key_name = ? WHERE period = ? AND class = ?", name, period, index);
}

void apply_tariff(Transaction db, const v1::Period& period) {
  for (int i = 0; i < period.keys_size(); ++i) {
    db->run("UPDATE classes SET price = ? WHERE period = ? AND class = ?",
            period.tariff().classes(i).price(), period.number(), i);
  }
  for (int kind = v1::CASE_KIND_CONFLICT; kind <= v1::CaseKind_MAX; ++kind) {
    db->run("UPDATE cases SET fine = count * ? WHERE period = ? AND kind = ? AND posted = 0",
            fine_for(period.tariff(), static_cast<v1::CaseKind>(kind)), period.number(), kind);
  }
}

bool is_closed(Snapshot db, std::uint32_t period) {
  return db->query("SELECT 1 FROM closed WHERE period = ?", period).next();
}

std::vector<std::uint32_t> closed_periods(Snapshot db) {
  return db->query("SELECT period FROM closed").all(first_column<std::uint32_t>);
}

std::vector<std::uint32_t> unclosed_periods(Snapshot db) {
  Row rows = db->query("SELECT period FROM classes EXCEPT SELECT period FROM closed");
  return rows.all(first_column<std::uint32_t>);
}

void mark_closed(Transaction db, std::uint32_t period, Seconds now) {
  db->run("INSERT INTO closed VALUES (?, ?) ON CONFLICT DO NOTHING", period, now);
  db->run("DELETE FROM suspicions WHERE period = ?", period);
  forget_held_passages(db, period);
  db->run("DELETE FROM blocked WHERE period = ?", period);
  db->run("DELETE FROM strays WHERE period = ?", period);
  db->run("DELETE FROM hits WHERE (SELECT period FROM bills WHERE id = bill) = ?", period);
  db->run(
      "UPDATE bills SET cursor = ?1, fingerprint = NULL"
      " WHERE period = ?2 AND state = ?3 AND cursor != ?1",
      ByteView(), period, v1::BILL_STATE_DEFAULTED);
}

std::string settlement_reference(std::uint32_t period) {
  return fmt::format("settlement {} of vehicle ", period);
}

std::vector<std::pair<std::int64_t, Money>> settlement_corrections(Snapshot db,
                                                                   std::uint32_t period) {
  Row rows = db->query(
      "SELECT vehicle, sum(amount) FROM entries JOIN postings ON entry = id AND book = ?"
      " WHERE kind = ? AND period = 0 AND reference != '' AND reference LIKE ?"
      " GROUP BY vehicle ORDER BY vehicle",
      book::account, v1::ENTRY_KIND_CORRECTION, settlement_reference(period) + '%');
  return rows.all([](const Row& row) { return std::pair(row.integer(0), row.integer(1)); });
}

void add_traffic(Transaction db, std::uint32_t period, Seconds start, const v1::Traffic& traffic) {
  db->run(
      "INSERT INTO traffic VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (period, hour) DO UPDATE SET"
      " passages = traffic.passages + ?3, sightings = traffic.sightings + ?4,"
      " suspicions = traffic.suspicions + ?5",
      period, start, stored(traffic.passages()), stored(traffic.sightings()),
      stored(traffic.suspicions()));
}

v1::PeriodReport period_report(Snapshot db, const v1::Period& period) {
  v1::PeriodReport report;
  *report.mutable_period() = period;
  Row totals = db->query("SELECT vehicles, settled, issued, refunded FROM totals WHERE period = ?",
                         period.number());
  if (totals.next()) {
    report.set_vehicles(totals.integer(0));
    report.set_settled(totals.integer(1));
    report.set_issued(totals.integer(2));
    report.set_refunded(totals.integer(3));
  }
  report.set_undecided_cases(
      db->integer("SELECT count(*) FROM cases WHERE period = ? AND purged = 0 AND state IN (?, ?)",
                  period.number(), v1::CASE_STATE_OPEN, v1::CASE_STATE_CONTESTED));
  report_revenue(db, report);
  report_traffic(db, report);
  return report;
}

}  // namespace pairgate::toll::backend
