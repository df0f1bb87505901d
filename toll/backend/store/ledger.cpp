#include "toll_store/ledger.hpp"

#include "protocol/names.hpp"
#include "toll_store/queries.hpp"

namespace pairgate::toll::backend {
namespace {

// SQLite's column ignores case by itself.
const char* folded_name(Snapshot db) { return db->either("name", "lower(name)"); }

auto entry_in(Snapshot db) {
  return [db](const Row& row) { return entry_numbered(db, row.integer(0)); };
}

}  // namespace

std::string account_spelling(Snapshot db, std::string_view name) {
  const auto account = find_terms(db, name);
  return account ? account->name() : std::string(name);
}

std::optional<v1::Account> find_terms(Snapshot db, std::string_view name) {
  Row row = db->query(
      fmt::format("SELECT name, holder, prepaid, credit_limit, balance FROM accounts WHERE {} = ?",
                  folded_name(db)),
      lower_case(name));
  if (!row.next()) return std::nullopt;
  v1::Account account;
  account.set_name(row.text(0));
  account.set_holder(row.text(1));
  account.set_prepaid(row.get<bool>(2));
  account.set_credit_limit(row.integer(3));
  account.set_balance(row.integer(4));
  return account;
}

std::optional<v1::Account> find_account(Snapshot db, std::string_view name) {
  auto account = find_terms(db, name);
  if (!account) return account;
  account->set_unsettled(
      db->integer("SELECT sum(unpaid * price) FROM bills CROSS JOIN classes USING (period, class)"
                  " WHERE account = ? AND state = ?",
                  account->name(), v1::BILL_STATE_OPEN));
  return account;
}

v1::ListAccountsResponse account_page(Snapshot db, const v1::ListAccountsRequest& request,
                                      int size) {
  const std::string query = fmt::format(
      "SELECT name FROM accounts WHERE {0} > ?1 AND ({1}(lower(name), ?2) > 0"
      " OR {1}(lower(holder), ?2) > 0"
      " OR name IN (SELECT account FROM vehicles WHERE plate_key = ?3)) ORDER BY {0} LIMIT ?4",
      folded_name(db), db->either("instr", "strpos"));
  Row rows = db->query(query, lower_case(request.page_token()), lower_case(request.search()),
                       plate_key(request.search()).value_or(""), size + 1);
  return page_from(rows, size, &v1::ListAccountsResponse::mutable_accounts, [&](const Row& row) {
    return find_account(db, row.text(0)).value_or(v1::Account());
  });
}

void save_account(Transaction db, const v1::Account& account) {
  db->run(
      "INSERT INTO accounts VALUES (?1, ?2, ?3, ?4, 0) ON CONFLICT (name) DO UPDATE"
      " SET holder = ?2, prepaid = ?3, credit_limit = ?4",
      account.name(), account.holder(), account.prepaid() ? 1 : 0, account.credit_limit());
}

std::int64_t post(Transaction db, const Heading& heading, Postings postings) {
  Money sum = 0;
  bool moves = false;
  for (const auto& [name, amount] : postings) {
    sum += amount;
    moves = moves || amount != 0;
  }
  if (sum != 0) throw std::logic_error("an entry does not balance");
  if (!moves) return 0;

  const std::int64_t id =
      db->integer("INSERT INTO entries VALUES (" + next_number("entries") +
                      ", ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
                  heading.time, heading.kind, heading.period, heading.account, heading.vehicle,
                  heading.plate, heading.reference, heading.reason);
  for (const auto& [name, amount] : postings) {
    if (amount == 0) continue;
    db->run("INSERT INTO postings VALUES (?, ?, ?)", id, name, amount);
    if (name == book::account) {
      db->run("UPDATE accounts SET balance = balance + ? WHERE name = ?", amount, heading.account);
    } else if (name == book::tolls || name == book::fines || name == book::corrections) {
      db->run(
          "INSERT INTO revenue VALUES (?1, ?2, ?3, ?4)"
          " ON CONFLICT (period, day, book) DO UPDATE SET amount = revenue.amount + ?4",
          heading.period, heading.time - heading.time % day, name, -amount);
    }
  }
  return id;
}

v1::Entry entry_numbered(Snapshot db, std::int64_t id) {
  Row row = db->query(
      "SELECT time, kind, period, account, plate, reference, reason, book, amount"
      " FROM entries JOIN postings ON entry = id WHERE id = ? ORDER BY amount DESC, book",
      id);
  v1::Entry entry;
  entry.set_id(id);
  while (row.next()) {
    entry.set_time(row.integer(0));
    entry.set_kind(row.get<v1::EntryKind>(1));
    entry.set_period(row.get<std::uint32_t>(2));
    entry.set_account(row.text(3));
    entry.set_plate(row.text(4));
    entry.set_reference(row.text(5));
    entry.set_reason(row.text(6));
    v1::Posting& posting = *entry.add_postings();
    posting.set_book(row.text(7));
    posting.set_amount(row.integer(8));
  }
  return entry;
}

std::optional<std::int64_t> find_entry(Snapshot db, v1::EntryKind kind,
                                       std::string_view reference) {
  Row row = db->query("SELECT id FROM entries WHERE kind = ? AND reference = ? AND reference != ''",
                      kind, reference);
  return row.first(first_column<std::int64_t>);
}

v1::ListEntriesResponse entry_page(Snapshot db, std::uint32_t period, Page page) {
  const std::string query = "SELECT id FROM entries WHERE " + in_period(db, 1, period) +
                            " AND id > ?2 ORDER BY id LIMIT ?3";
  Row ids = db->query(query, period, page.after, page.size + 1);
  return page_from(ids, page.size, &v1::ListEntriesResponse::mutable_entries, entry_in(db));
}

std::string add_entries(Snapshot db, StatementFilter filter, Page page, v1::Statement& statement) {
  Row ids = db->query(
      "SELECT id FROM entries INDEXED BY entries_by_account WHERE account = ?1"
      " AND ?2 IN (0, vehicle) AND ?3 IN (0, period) AND id > ?4 ORDER BY id LIMIT ?5",
      statement.account().name(), filter.vehicle, filter.period, page.after, page.size + 1);
  return fill_page(ids, page.size, statement.mutable_entries(), entry_in(db));
}

}  // namespace pairgate::toll::backend
