#include "toll_store/recovery.hpp"

#include <algorithm>

#include "toll_store/queries.hpp"

namespace pairgate::toll::backend {
namespace {

const std::string held_subject = "passages of ";

enum class Party { unit = 1, reader = 2 };

// Each gives a place in the report, and the columns of a finding. Parameter 1 is the place before.
constexpr std::int64_t first_reader_place = std::int64_t{1} << 48;
constexpr std::int64_t first_vehicle_place = std::int64_t{2} << 48;

std::string unheard(Party party) {
  return fmt::format("NOT EXISTS (SELECT 1 FROM heard WHERE party = {} AND number = id)",
                     static_cast<int>(party));
}

std::array<std::string, 3> report_parts() {
  return {"SELECT id, kind, subject, period, count, detail, time FROM findings WHERE id > ?1",
          fmt::format("SELECT id + {0}, {1}, name, 0, 1, '', last_time FROM readers"
                      " WHERE id > ?1 - {0} AND name IN (SELECT name FROM callers) AND {2}",
                      first_reader_place, +v1::FINDING_KIND_UNHEARD_READER, unheard(Party::reader)),
          fmt::format("SELECT id + {0}, {1}, plate, 0, 1, account, 0 FROM vehicles"
                      " WHERE id > ?1 - {0} AND unit_digest IS NOT NULL AND lost_time = 0"
                      " AND id <= (SELECT last_vehicle FROM recoveries ORDER BY id DESC LIMIT 1)"
                      " AND (end_time = 0 OR id IN (SELECT vehicle FROM bills WHERE state = {2}))"
                      " AND {3}",
                      first_vehicle_place, +v1::FINDING_KIND_UNHEARD_VEHICLE, +v1::BILL_STATE_OPEN,
                      unheard(Party::unit))};
}

void mark_heard(Transaction db, Party party, std::int64_t number) {
  if (epoch_of(db) != 0)
    db->run("INSERT INTO heard VALUES (?, ?) ON CONFLICT DO NOTHING", party, number);
}

bool is_heard(Snapshot db, Party party, std::int64_t number) {
  return epoch_of(db) == 0 ||
         db->query("SELECT 1 FROM heard WHERE party = ? AND number = ?", party, number).next();
}

}  // namespace

Recovery last_recovery(Snapshot db) {
  Row row = db->query(
      "SELECT epoch, cause, begin_time, end_time, reached, whole_journal, last_vehicle, last_number"
      ", noticed FROM recoveries ORDER BY id DESC LIMIT 1");
  Recovery last;
  if (row.next()) {
    row.read(last.epoch, last.cause, last.begin_time, last.end_time, last.reached_milliseconds,
             last.has_whole_journal, last.last_vehicle, last.last_number,
             last.noticed_milliseconds);
  }
  return last;
}

void add_recovery(Transaction db, const Recovery& recovery) {
  if (!is_recovering(db)) {
    db->run(
        "DELETE FROM findings WHERE NOT (kind = ? AND subject LIKE ? AND count > 0"
        " AND period IN (SELECT period FROM strays))",
        v1::FINDING_KIND_UNACCOUNTED, std::string(stray_subject) + '%');
  }
  db->run("DELETE FROM heard");
  db->run(
      "INSERT INTO recoveries VALUES (" + next_id("recoveries") + ", ?, ?, ?, 0, ?, ?, ?, ?, ?)",
      recovery.epoch, recovery.cause, recovery.begin_time, recovery.reached_milliseconds,
      recovery.has_whole_journal ? 1 : 0, recovery.last_vehicle, recovery.last_number,
      recovery.noticed_milliseconds);
}

void end_last_recovery(Transaction db, Seconds now) {
  db->run("UPDATE recoveries SET end_time = ? WHERE end_time = 0", now);
}

void report(Transaction db, const Finding& finding, Seconds now) {
  if (epoch_of(db) == 0) return;
  db->run("INSERT INTO findings VALUES (" + next_id("findings") +
              ", ?1, ?2, ?3, ?7, ?5, ?6) ON CONFLICT (kind, subject, period) DO UPDATE"
              " SET count = " +
              db->either("max", "greatest") + "(findings.count + ?4, 0), detail = ?5, time = ?6",
          finding.kind, finding.subject, finding.period, finding.count, finding.detail, now,
          std::max<std::int64_t>(finding.count, 0));
}

void report_held_passage(Transaction db, const std::string& plate, std::uint32_t period,
                         Seconds now) {
  report(db,
         {v1::FINDING_KIND_FOR_OPERATOR, held_subject + plate, period, 1,
          "their tokens matched no enrolment when they were heard; they accuse nobody"},
         now);
}

void forget_held_passages(Transaction db, std::uint32_t period) {
  db->run("DELETE FROM held_passages WHERE period = ?", period);
  db->run("DELETE FROM findings WHERE kind = ? AND period = ? AND subject LIKE ?",
          v1::FINDING_KIND_FOR_OPERATOR, period, held_subject + '%');
}

void mark_unit_heard(Transaction db, std::int64_t vehicle) { mark_heard(db, Party::unit, vehicle); }

void mark_reader_heard(Transaction db, std::int64_t reader) {
  mark_heard(db, Party::reader, reader);
}

bool is_unit_heard(Snapshot db, std::int64_t vehicle) { return is_heard(db, Party::unit, vehicle); }

bool is_reader_heard(Snapshot db, std::int64_t reader) {
  return is_heard(db, Party::reader, reader);
}

std::pair<std::size_t, std::uint64_t> schedule_version(Snapshot db) {
  Row row = db->query(
      "SELECT max(position), (SELECT epoch FROM recoveries ORDER BY id DESC LIMIT 1) FROM "
      "schedule");
  row.next();
  return {row.integer(0), row.integer(1)};
}

void add_overdue(Snapshot db, std::uint32_t period, v1::Recovery& summary) {
  Row row = db->query(
      "SELECT count(*), sum(issued * price) FROM bills CROSS JOIN classes USING (period, class)"
      " WHERE period = ? AND state = ?",
      period, v1::BILL_STATE_OPEN);
  row.next();
  summary.set_overdue_bills(summary.overdue_bills() + row.integer(0));
  summary.set_overdue_amount(summary.overdue_amount() + row.integer(1));
}

v1::Recovery recovery_summary(Snapshot db) {
  const Recovery last = last_recovery(db);
  v1::Recovery summary;
  summary.set_recovering(last.is_on());
  summary.set_cause(last.cause);
  summary.set_begin_time(last.begin_time);
  summary.set_end_time(last.end_time);
  summary.set_reached_time(last.reached_milliseconds / 1000);
  summary.set_reached_milliseconds(last.reached_milliseconds);
  summary.set_noticed_milliseconds(last.noticed_milliseconds);
  summary.set_whole_journal(last.has_whole_journal);
  if (last.epoch == 0) return summary;
  for (const std::string& part : report_parts()) {
    Row rows =
        db->query("WITH lines (place, kind, subject, period, amount, detail, time) AS (" + part +
                      ") SELECT kind, count(*) FROM lines GROUP BY kind ORDER BY kind",
                  0);
    while (rows.next()) {
      v1::FindingTotal& total = *summary.add_totals();
      total.set_kind(rows.get<v1::FindingKind>(0));
      total.set_findings(rows.integer(1));
    }
  }
  return summary;
}

std::string add_findings(Snapshot db, Page page, v1::GetRecoveryResponse& response) {
  if (epoch_of(db) == 0) return {};
  std::string last;
  for (const std::string& part : report_parts()) {
    Row rows = db->query(part + " ORDER BY id LIMIT ?2", page.after, page.size + 1);
    while (rows.next()) {
      if (response.findings_size() == page.size) return last;
      last = rows.text(0);
      v1::Finding& finding = *response.add_findings();
      finding.set_kind(rows.get<v1::FindingKind>(1));
      finding.set_subject(rows.text(2));
      finding.set_period(rows.get<std::uint32_t>(3));
      finding.set_count(rows.integer(4));
      finding.set_detail(rows.text(5));
      finding.set_time(rows.integer(6));
    }
  }
  return {};
}

}  // namespace pairgate::toll::backend
