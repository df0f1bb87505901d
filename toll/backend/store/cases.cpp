#include "toll_store/cases.hpp"

#include "protocol/tariff.hpp"
#include "toll_store/fingerprints.hpp"
#include "toll_store/ledger.hpp"
#include "toll_store/queries.hpp"

namespace pairgate::toll::backend {
namespace {

constexpr int max_evidence_shown = 100;

const std::string select_case =
    "SELECT id, vehicle, posted, purged, kind, state, period, plate, account, open_time,"
    " decide_time, fine, count, objection, reason";
const std::string where_pending =
    " WHERE plate = ? AND vehicle = ? AND toll_case = 0 AND expire_time > ?";

StoredCase read_case(const Row& row) {
  StoredCase found;
  row.read(found.id, found.vehicle, found.posted, found.is_purged);
  v1::Case& shown = found.shown;
  shown.set_id(found.id);
  shown.set_kind(row.get<v1::CaseKind>(4));
  shown.set_proven(shown.kind() == v1::CASE_KIND_CONFLICT ||
                   shown.kind() == v1::CASE_KIND_FALSE_RETURN);
  shown.set_state(row.get<v1::CaseState>(5));
  shown.set_period(row.get<std::uint32_t>(6));
  shown.set_plate(row.text(7));
  shown.set_account(row.text(8));
  shown.set_open_time(row.integer(9));
  shown.set_decide_time(row.integer(10));
  shown.set_fine(row.integer(11));
  shown.set_count(row.integer(12));
  shown.set_objection(row.text(13));
  shown.set_reason(row.text(14));
  return found;
}

void read_evidence(const std::string& stored, v1::Evidence& evidence) {
  if (!evidence.ParseFromString(stored)) throw damage("a case's evidence cannot be read");
}

Exhibit read_exhibit(const Row& row) {
  Exhibit exhibit{row.integer(0), row.integer(1)};
  read_evidence(row.text(2), exhibit.evidence);
  return exhibit;
}

void insert_exhibits(Transaction db, std::string_view table, std::int64_t owner,
                     std::span<const Exhibit> exhibits) {
  sql::Statement add(db.database, fmt::format("INSERT INTO {} VALUES (?, ?, ?, ?)", table));
  for (const Exhibit& each : exhibits)
    add.run(owner, each.reader, each.time, view_of(each.evidence.SerializeAsString()));
}

}  // namespace

std::optional<StoredCase> find_case(Snapshot db, std::int64_t id) {
  return db->query(select_case + " FROM cases WHERE id = ?", id).first(read_case);
}

v1::Case with_evidence(Snapshot db, const StoredCase& toll_case) {
  v1::Case shown = toll_case.shown;
  Row items = db->query(
      "SELECT item, name FROM evidence CROSS JOIN readers ON id = reader WHERE toll_case = ?"
      " ORDER BY evidence.rowid LIMIT ?",
      toll_case.id, max_evidence_shown);
  while (items.next()) {
    v1::Evidence& evidence = *shown.add_evidence();
    read_evidence(items.text(0), evidence);
    evidence.set_reader(items.text(1));
  }
  return shown;
}

std::int64_t count_evidence(Snapshot db, std::int64_t toll_case) {
  return db->integer("SELECT count(*) FROM evidence WHERE toll_case = ?", toll_case);
}

// A false return is the unit's own doing. The last exhibit is the one that names the plate.
std::vector<DatedCase> cases_against(Snapshot db, std::string_view plate_key) {
  Row rows = db->query(
      select_case +
          ", (SELECT min(time) FROM evidence WHERE toll_case = id),"
          " (SELECT time FROM evidence WHERE toll_case = id ORDER BY rowid DESC LIMIT 1)"
          " FROM cases WHERE plate = ? AND kind != ? AND state != ? AND purged = 0 ORDER BY +id",
      plate_key, v1::CASE_KIND_FALSE_RETURN, v1::CASE_STATE_VOIDED);
  return rows.all(
      [](const Row& row) { return DatedCase{read_case(row), row.integer(15), row.integer(16)}; });
}

v1::ListCasesResponse account_case_page(Snapshot db, std::string_view account, std::int64_t vehicle,
                                        Page page) {
  Row rows = db->query(select_case +
                           " FROM cases INDEXED BY cases_by_account WHERE account = ?"
                           " AND ? IN (0, vehicle) AND id > ? ORDER BY id LIMIT ?",
                       account, vehicle, page.after, page.size + 1);
  return page_from(rows, page.size, &v1::ListCasesResponse::mutable_cases,
                   [&](const Row& row) { return with_evidence(db, read_case(row)); });
}

v1::SearchCasesResponse case_page(Snapshot db, const v1::SearchCasesRequest& request,
                                  std::string_view plate_key, Page page) {
  std::string query = select_case + " FROM cases WHERE " + filter("plate", 1, plate_key) + " AND " +
                      filter("account", 2, request.account());
  // These are not bound, so that they match PostgreSQL's partial index.
  if (request.undecided())
    query += fmt::format(" AND state IN ({}, {})", +v1::CASE_STATE_OPEN, +v1::CASE_STATE_CONTESTED);
  if (request.unenrolled()) query += " AND account = ''";
  query += " AND " + in_period(db, 3, request.period()) + " AND id > ?4 ORDER BY id LIMIT ?5";
  Row rows = db->query(query, plate_key, account_spelling(db, request.account()), request.period(),
                       page.after, page.size + 1);
  return page_from(rows, page.size, &v1::SearchCasesResponse::mutable_cases,
                   [](const Row& row) { return read_case(row).shown; });
}

std::int64_t open_case(Transaction db, const v1::Period& period, const Accusation& accusation,
                       Seconds now) {
  const auto& owner = accusation.owner;
  Row opened = db->query(
      "INSERT INTO cases (id, kind, period, plate, vehicle, account, subject, open_time, fine,"
      " count) VALUES (" +
          next_number("cases") + ", ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING id",
      accusation.kind, period.number(), accusation.plate, owner ? owner->id : 0,
      owner ? owner->unit.account() : "", accusation.subject, now,
      fine_for(period.tariff(), accusation.kind) * accusation.count, accusation.count);
  if (!opened.next()) return 0;
  insert_exhibits(db, "evidence", opened.integer(0), accusation.exhibits);
  return opened.integer(0);
}

void add_evidence(Transaction db, std::int64_t toll_case, std::span<const Exhibit> exhibits) {
  insert_exhibits(db, "evidence", toll_case, exhibits);
}

void save_case(Transaction db, const StoredCase& toll_case) {
  const v1::Case& shown = toll_case.shown;
  db->run(
      "UPDATE cases SET vehicle = ?, posted = ?, state = ?, account = ?, decide_time = ?, fine = ?,"
      " count = ?, objection = ?, reason = ? WHERE id = ?",
      toll_case.vehicle, toll_case.posted, shown.state(), shown.account(), shown.decide_time(),
      shown.fine(), stored(shown.count()), shown.objection(), shown.reason(), toll_case.id);
}

std::vector<std::int64_t> cases_to_purge(Snapshot db, std::uint32_t period, Seconds decided,
                                         int most) {
  Row rows = db->query(
      "SELECT id FROM cases WHERE period = ? AND purged = 0 AND state IN (?, ?, ?)"
      " AND decide_time <= ? LIMIT ?",
      period, v1::CASE_STATE_UPHELD, v1::CASE_STATE_DISMISSED, v1::CASE_STATE_VOIDED, decided,
      most);
  return rows.all(first_column<std::int64_t>);
}

void purge_case(Transaction db, std::int64_t id) {
  db->run("DELETE FROM evidence WHERE toll_case = ?", id);
  // The subject names a token and an interval.
  db->run("UPDATE cases SET purged = 1, subject = ? WHERE id = ?", view_of(std::to_string(-id)),
          id);
}

std::set<std::int64_t> withdraw_results(Transaction db, std::int64_t reader, Seconds start,
                                        Seconds end) {
  const std::string in_range = " WHERE reader = ? AND time >= ? AND time < ?";
  db->run("DELETE FROM suspicions" + in_range, reader, start, end);
  Row rows =
      db->query("DELETE FROM evidence" + in_range + " RETURNING toll_case", reader, start, end);
  const auto cases = rows.all(first_column<std::int64_t>);
  return {cases.begin(), cases.end()};
}

bool add_suspicion(Transaction db, const Suspect& suspect, std::uint32_t period, Seconds interval,
                   const Exhibit& exhibit, Seconds expire_time) {
  db->run("INSERT INTO suspicions VALUES (?, ?, ?, ?, ?, ?, ?, ?, 0) ON CONFLICT DO NOTHING",
          suspect.plate, interval, suspect.vehicle, period, exhibit.reader, exhibit.time,
          expire_time, view_of(exhibit.evidence.SerializeAsString()));
  return db->changes() != 0;
}

std::vector<Exhibit> pending_suspicions(Snapshot db, const Suspect& suspect, Seconds now) {
  Row rows =
      db->query("SELECT reader, time, item FROM suspicions" + where_pending + " ORDER BY time",
                suspect.plate, suspect.vehicle, now);
  return rows.all(read_exhibit);
}

void attach_suspicions(Transaction db, const Suspect& suspect, Seconds now,
                       std::int64_t toll_case) {
  db->run("UPDATE suspicions SET toll_case = ?" + where_pending, toll_case, suspect.plate,
          suspect.vehicle, now);
}

void detach_suspicions(Transaction db, const StoredCase& toll_case) {
  db->run("UPDATE suspicions SET toll_case = 0 WHERE plate = ? AND toll_case = ?",
          toll_case.shown.plate(), toll_case.id);
}

void reassign_suspicions(Transaction db, std::string_view plate_key) {
  db->run(
      "UPDATE suspicions SET vehicle = coalesce((SELECT id FROM vehicles WHERE plate_key = ?1"
      " AND start_time <= time AND (end_time = 0 OR end_time > time)), 0) WHERE plate = ?1",
      plate_key);
}

bool has_expired_suspicions(Snapshot db, Seconds now) {
  return db->query("SELECT 1 FROM suspicions WHERE expire_time <= ? LIMIT 1", now).next();
}

void purge_suspicions(Transaction db, Seconds now, int most) {
  db->run(db->either("DELETE FROM suspicions WHERE (plate, interval) IN"
                     " (SELECT plate, interval FROM suspicions WHERE expire_time <= ? LIMIT ?)",
                     "DELETE FROM suspicions WHERE ctid ="
                     " ANY(ARRAY(SELECT ctid FROM suspicions WHERE expire_time <= ? LIMIT ?))"),
          now, most);
}

void add_hits(Transaction db, std::int64_t bill, std::span<const Exhibit> hits) {
  insert_exhibits(db, "hits", bill, hits);
}

std::vector<Exhibit> take_hits(Transaction db, std::int64_t bill) {
  Row rows = db->query("DELETE FROM hits WHERE bill = ? RETURNING reader, time, evidence", bill);
  return rows.all(read_exhibit);
}

}  // namespace pairgate::toll::backend
