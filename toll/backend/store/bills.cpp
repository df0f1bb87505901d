#include "toll_store/bills.hpp"

#include "toll_store/fingerprints.hpp"
#include "toll_store/queries.hpp"

namespace pairgate::toll::backend {
namespace {

const std::string select_bills =
    "SELECT bills.id, vehicle, bills.account, deposit, cursor, returned, good, invalid, seen,"
    " bills.period, plate, state, issued, refunded, price, " +
    bill_proof +
    " FROM bills"
    " CROSS JOIN vehicles ON vehicles.id = vehicle"
    " CROSS JOIN classes ON classes.period = bills.period AND classes.class = bills.class WHERE ";

StoredBill read_bill(const Row& row) {
  check_bill(row, 15);
  StoredBill bill;
  row.read(bill.id, bill.vehicle, bill.account, bill.deposit, bill.cursor, bill.returned, bill.good,
           bill.invalid, bill.seen);
  v1::Bill& shown = bill.shown;
  shown.set_period(row.get<std::uint32_t>(9));
  shown.set_plate(row.text(10));
  shown.set_state(row.get<v1::BillState>(11));
  shown.set_issued(row.integer(12));
  shown.set_price(row.integer(14));
  if (shown.state() == v1::BILL_STATE_SETTLED) {
    shown.set_refunded(row.integer(13));
    shown.set_invalid(bill.invalid);
    shown.set_seen(bill.seen);
  }
  if (shown.state() != v1::BILL_STATE_OPEN)
    shown.set_amount(stored(shown.issued() - shown.refunded()) * shown.price());
  return bill;
}

Issuance read_issuance(const Row& row) {
  return {row.integer(0), row.integer(1), row.get<Digest>(2), row.bytes(3)};
}

}  // namespace

std::optional<StoredBill> find_bill(Snapshot db, std::int64_t vehicle, std::uint32_t period) {
  Row row = db->query(select_bills + "vehicle = ? AND bills.period = ?", vehicle, period);
  return row.first(read_bill);
}

bool has_open_bills(Snapshot db, std::uint32_t period) {
  const char* const query = "SELECT 1 FROM bills WHERE period = ? AND state = ? LIMIT 1";
  return db->query(query, period, v1::BILL_STATE_OPEN).next();
}

std::vector<StoredBill> open_bills(Snapshot db, std::uint32_t period, int most) {
  // With the limit outside, PostgreSQL joins every open bill for each batch.
  const char* const some = db->either(
      "bills.period = ? AND state = ? LIMIT ?",
      "bills.id = ANY(ARRAY(SELECT id FROM bills WHERE period = ? AND state = ? LIMIT ?))");
  return db->query(select_bills + some, period, v1::BILL_STATE_OPEN, most).all(read_bill);
}

std::vector<StoredBill> charged_bills(Snapshot db, std::uint32_t period) {
  return db->query(select_bills + "bills.period = ? AND state > ?", period, v1::BILL_STATE_OPEN)
      .all(read_bill);
}

std::string add_bills(Snapshot db, StatementFilter filter, Page page, v1::Statement& statement) {
  Row rows = db->query(select_bills +
                           "bills.account = ?1 AND ?2 IN (0, vehicle) AND ?3 IN (0, bills.period)"
                           " AND +bills.id > ?4 ORDER BY +bills.id LIMIT ?5",
                       statement.account().name(), filter.vehicle, filter.period, page.after,
                       page.size + 1);
  return fill_page(rows, page.size, statement.mutable_bills(),
                   [](const Row& row) { return read_bill(row).shown; });
}

std::int64_t insert_bill(Transaction db, std::int64_t vehicle, std::uint32_t period,
                         std::string_view account, int class_index) {
  return db->integer(
      "INSERT INTO bills (id, vehicle, period, account, class, fingerprint) VALUES (" +
          next_id("bills") + ", ?, ?, ?, ?, ?) RETURNING id",
      vehicle, period, account, class_index, vehicle + period + class_index + v1::BILL_STATE_OPEN);
}

void save_returns(Transaction db, const StoredBill& bill) {
  db->run(
      "UPDATE bills SET cursor = ?, returned = ?, good = ?, invalid = ?, seen = ?,"
      " fingerprint = ? + " +
          bill_numbers + " WHERE id = ?",
      bill.cursor, bill.returned, bill.good, bill.invalid, bill.seen,
      fingerprint_of_returns(bill.cursor, bill.returned, bill.good, bill.invalid), bill.id);
}

void set_bill_state(Transaction db, std::int64_t bill, v1::BillState state, std::int64_t refunded) {
  db->run(
      "UPDATE bills SET state = ?1, refunded = ?2,"
      " fingerprint = fingerprint - state - refunded + ?1 + ?2 WHERE id = ?3",
      state, refunded, bill);
}

std::vector<Issuance> issuances_within(Snapshot db, std::int64_t bill, std::int64_t first,
                                       std::int64_t end) {
  Row rows = db->query(
      "SELECT first_index, count, digest, request_id FROM issuances WHERE bill = ?"
      " AND first_index > ? AND first_index < ? AND first_index + count > ?",
      bill, first - stored(max_request_items), end, first);
  return rows.all(read_issuance);
}

std::vector<Issuance> issuances_starting(Snapshot db, std::int64_t bill, std::int64_t first,
                                         std::int64_t end, std::int64_t most) {
  Row rows = db->query(
      "SELECT first_index, count, digest, request_id FROM issuances WHERE bill = ?"
      " AND first_index >= ? AND first_index < ? ORDER BY first_index LIMIT ?",
      bill, first, end, most);
  return rows.all(read_issuance);
}

std::int64_t unnamed_tokens(Snapshot db, std::uint32_t period) {
  return db->integer(
      "SELECT sum(count) FROM bills CROSS JOIN issuances WHERE bill = id AND period = ?"
      " AND length(request_id) = 0",
      period);
}

void update_issuance(Transaction db, std::int64_t bill, std::int64_t first,
                     const Issuance& issuance) {
  db->run(
      "UPDATE issuances SET first_index = ?, digest = ?, request_id = ?"
      " WHERE bill = ? AND first_index = ?",
      issuance.first, issuance.digest, issuance.request_id, bill, first);
}

void remove_issuance(Transaction db, std::int64_t bill, const Issuance& issuance) {
  db->run(
      "UPDATE bills SET issued = issued - ?1,"
      " unpaid = CASE WHEN unpaid > ?1 THEN unpaid - ?1 ELSE 0 END,"
      " fingerprint = fingerprint - ?1 - CASE WHEN unpaid > ?1 THEN ?1 ELSE unpaid END"
      " WHERE id = ?2",
      issuance.count, bill);
  db->run("DELETE FROM issuances WHERE bill = ? AND first_index = ?", bill, issuance.first);
}

void add_issuance(Transaction db, std::int64_t bill, const Issuance& issuance, std::int64_t unpaid,
                  Money deposit) {
  db->run(
      "UPDATE bills SET issued = issued + ?1, unpaid = unpaid + ?2, deposit = deposit + ?3,"
      " fingerprint = fingerprint + ?1 + ?2 + ?3 WHERE id = ?4",
      issuance.count, unpaid, deposit, bill);
  db->run("INSERT INTO issuances VALUES (?, ?, ?, ?, ?)", bill, issuance.first, issuance.count,
          issuance.digest, issuance.request_id);
}

v1::ListIssuancesResponse issuance_page(Snapshot db, std::int64_t vehicle, std::uint32_t period,
                                        Page page) {
  Row rows = db->query(
      "SELECT first_index, count, digest FROM issuances WHERE bill = (SELECT id FROM bills"
      " WHERE vehicle = ? AND period = ?) AND first_index > ? ORDER BY first_index LIMIT ?",
      vehicle, period, page.after, page.size + 1);
  return page_from(rows, page.size, &v1::ListIssuancesResponse::mutable_issuances,
                   [](const Row& row) {
                     v1::Issuance issuance;
                     issuance.set_first_index(row.integer(0));
                     issuance.set_count(row.get<std::uint32_t>(1));
                     issuance.set_unconfirmed(row.get<Digest>(2) == Digest{});
                     return issuance;
                   });
}

}  // namespace pairgate::toll::backend
