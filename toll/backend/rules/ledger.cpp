#include "toll_rules/ledger.hpp"

namespace pairgate::toll::backend {
namespace {

constexpr int defaults_in_a_commit = 500;

const std::string select_bills =
    "SELECT bills.id, vehicle, bills.account, deposit, cursor, returned, good, bills.period, plate,"
    " state, issued, refunded, invalid, seen, price FROM bills"
    " CROSS JOIN vehicles ON vehicles.id = vehicle"
    " CROSS JOIN classes ON classes.period = bills.period AND classes.class = bills.class ";

StoredBill read_bill(const Rows& row) {
  StoredBill bill{row.integer(0), row.integer(1), row.text(2),    row.integer(3),
                  row.bytes(4),   row.integer(5), row.integer(6), {}};
  v1::Bill& shown = bill.shown;
  shown.set_period(static_cast<std::uint32_t>(row.integer(7)));
  shown.set_plate(row.text(8));
  shown.set_state(static_cast<v1::BillState>(row.integer(9)));
  shown.set_issued(row.integer(10));
  shown.set_price(row.integer(14));
  if (shown.state() == v1::BILL_STATE_SETTLED) {
    shown.set_refunded(row.integer(11));
    shown.set_invalid(row.integer(12));
    shown.set_seen(row.integer(13));
  }
  if (shown.state() != v1::BILL_STATE_OPEN)
    shown.set_amount(stored(shown.issued() - shown.refunded()) * shown.price());
  return bill;
}

// Returns whether it found any.
bool default_some(Books& books, std::uint32_t period, Seconds now) {
  std::vector<StoredBill> late;
  // With the limit outside, PostgreSQL joins every open bill for each batch.
  const char* const some = books.either(
      "WHERE bills.period = ? AND state = ? LIMIT ?",
      "WHERE bills.id = ANY(ARRAY(SELECT id FROM bills WHERE period = ? AND state = ? LIMIT ?))");
  Rows rows(books, (select_bills + some).c_str(), period, v1::BILL_STATE_OPEN,
            defaults_in_a_commit);
  while (rows.next()) late.push_back(read_bill(rows));
  for (const StoredBill& bill : late) charge(books, bill, v1::BILL_STATE_DEFAULTED, 0, now);
  return !late.empty();
}

}  // namespace

std::string_view debtor_book(std::string_view account) {
  return account.empty() ? "unenrolled" : "account";
}

std::int64_t post(Books& books, const Heading& heading, Postings postings) {
  Money sum = 0;
  bool moves = false;
  for (const auto& [book, amount] : postings) {
    sum += amount;
    moves = moves || amount != 0;
  }
  if (sum != 0) throw std::logic_error("an entry does not balance");
  if (!moves) return 0;

  const std::int64_t id =
      books.integer(("INSERT INTO entries VALUES (" + next_id("entries") +
                     ", ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id")
                        .c_str(),
                    heading.time, heading.kind, heading.period, heading.account, heading.vehicle,
                    heading.plate, heading.reference, heading.reason);
  for (const auto& [book, amount] : postings) {
    if (amount == 0) continue;
    books.run("INSERT INTO postings VALUES (?, ?, ?)", id, book, amount);
    if (book == "account") {
      books.run("UPDATE accounts SET balance = balance + ? WHERE name = ?", amount,
                heading.account);
    } else if (book == "tolls" || book == "fines" || book == "corrections") {
      books.run(
          "INSERT INTO revenue VALUES (?1, ?2, ?3, ?4)"
          " ON CONFLICT (period, day, book) DO UPDATE SET amount = revenue.amount + ?4",
          heading.period, heading.time - heading.time % day, book, -amount);
    }
  }
  return id;
}

v1::Entry entry_numbered(Books& books, std::int64_t id) {
  Rows row(books,
           "SELECT time, kind, period, account, plate, reference, reason, book, amount"
           " FROM entries JOIN postings ON entry = id WHERE id = ? ORDER BY amount DESC, book",
           id);
  v1::Entry entry;
  entry.set_id(id);
  while (row.next()) {
    entry.set_time(row.integer(0));
    entry.set_kind(static_cast<v1::EntryKind>(row.integer(1)));
    entry.set_period(static_cast<std::uint32_t>(row.integer(2)));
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

std::string account_spelling(Books& books, std::string_view name) {
  Rows row(books,
           books.either("SELECT name FROM accounts WHERE name = ?",
                        "SELECT name FROM accounts WHERE lower(name) = ?"),
           lower_case(name));
  return row.next() ? row.text(0) : std::string(name);
}

std::optional<v1::Account> find_account(Books& books, std::string_view name) {
  Rows row(books,
           "SELECT name, holder, prepaid, credit_limit, balance, (SELECT sum(unpaid * price)"
           " FROM bills CROSS JOIN classes USING (period, class) WHERE account = ?1 AND state = ?2)"
           " FROM accounts WHERE name = ?1",
           account_spelling(books, name), v1::BILL_STATE_OPEN);
  if (!row.next()) return std::nullopt;
  v1::Account account;
  account.set_name(row.text(0));
  account.set_holder(row.text(1));
  account.set_prepaid(row.integer(2) != 0);
  account.set_credit_limit(row.integer(3));
  account.set_balance(row.integer(4));
  account.set_unsettled(row.integer(5));
  return account;
}

v1::Account account_named(Books& books, std::string_view name) {
  check_text("an account's name", name, 1, 64);
  if (auto account = find_account(books, name)) return *account;
  throw Refusal(Code::not_found, "ACCOUNT_NOT_FOUND",
                "there is no account named \"" + std::string(name) + '"');
}

std::optional<StoredBill> find_bill(Books& books, std::int64_t vehicle, std::uint32_t period) {
  Rows row(books, (select_bills + "WHERE vehicle = ? AND bills.period = ?").c_str(), vehicle,
           period);
  if (!row.next()) return std::nullopt;
  return read_bill(row);
}

void charge(Books& books, const StoredBill& bill, v1::BillState state, std::int64_t refunded,
            Seconds now) {
  const v1::Bill& shown = bill.shown;
  Heading heading{now,          v1::ENTRY_KIND_TOLL, shown.period(),
                  bill.account, bill.vehicle,        shown.plate()};
  if (shown.state() == v1::BILL_STATE_DEFAULTED) {
    const Money refund = refunded * shown.price();
    heading.kind = v1::ENTRY_KIND_REFUND;
    heading.reason = std::to_string(refunded) + " tokens returned late";
    post(books, heading, {{"tolls", refund}, {"account", -refund}});
  } else {
    const Money amount = (stored(shown.issued()) - refunded) * shown.price();
    heading.reason = std::to_string(shown.issued()) + " tokens issued, " +
                     (state == v1::BILL_STATE_DEFAULTED ? "and the deadline missed"
                                                        : std::to_string(refunded) + " refunded");
    post(books, heading,
         {{"account", amount - bill.deposit}, {"deposits", bill.deposit}, {"tolls", -amount}});
  }
  books.run("UPDATE bills SET state = ?, refunded = ? WHERE id = ?", state, refunded, bill.id);
}

void apply_deadlines(Context& context) {
  const auto schedule = context.schedule();
  const Seconds now = context.now();
  const std::vector<std::uint32_t> late = context.store.read([&](Books& books) {
    std::vector<std::uint32_t> found;
    sql::Statement open(books, "SELECT 1 FROM bills WHERE period = ? AND state = ? LIMIT 1");
    for (std::uint32_t number = 1; number <= schedule->period_count(); ++number) {
      if (now >= settlement_deadline(*schedule->find(number)) &&
          open.bind(number, v1::BILL_STATE_OPEN).next())
        found.push_back(number);
    }
    return found;
  });
  for (const std::uint32_t period : late) {
    while (context.store.write([&](Books& books) { return default_some(books, period, now); })) {
    }
  }
}

// A token is "b" and the last bill, or "e" and the last entry.
v1::Statement statement_of(Books& books, const StatementQuery& query) {
  const std::string token = query.page_token.empty() ? "b" : query.page_token;
  require(token[0] == 'b' || token[0] == 'e', "the page token is malformed");
  std::int64_t after = number_after(std::string_view(token).substr(1));
  v1::Statement statement;
  *statement.mutable_account() = account_named(books, query.account);
  const std::string account = statement.account().name();

  if (token[0] == 'b') {
    Rows bills(books,
               (select_bills +
                "WHERE bills.account = ?1 AND ?2 IN (0, vehicle)"
                " AND ?3 IN (0, bills.period) AND +bills.id > ?4 ORDER BY +bills.id LIMIT ?5")
                   .c_str(),
               account, query.vehicle, query.period, after, query.size + 1);
    const std::string last =
        take_page(bills, query.size, [&] { *statement.add_bills() = read_bill(bills).shown; });
    if (!last.empty() || statement.bills_size() == query.size) {
      statement.set_next_page_token(last.empty() ? "e" : 'b' + last);
      return statement;
    }
    after = 0;
  }
  Rows entries(books,
               "SELECT id FROM entries INDEXED BY entries_by_account WHERE account = ?1"
               " AND ?2 IN (0, vehicle) AND ?3 IN (0, period) AND id > ?4 ORDER BY id LIMIT ?5",
               account, query.vehicle, query.period, after, query.size + 1);
  const std::string last = take_page(entries, query.size - statement.bills_size(), [&] {
    *statement.add_entries() = entry_numbered(books, entries.integer(0));
  });
  if (!last.empty()) statement.set_next_page_token('e' + last);
  return statement;
}

}  // namespace pairgate::toll::backend
