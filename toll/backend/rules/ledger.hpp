// Accounts, bills, and the double-entry ledger behind them.
#pragma once

#include "toll_rules/vehicles.hpp"

namespace pairgate::toll::backend {

// Each is a book and its debit. They must add up to 0.
using Postings = std::initializer_list<std::pair<std::string_view, Money>>;

struct Heading {
  Seconds time = 0;
  v1::EntryKind kind{};
  std::uint32_t period = 0;
  std::string account{};
  std::int64_t vehicle = 0;
  std::string plate{};
  std::string reference{};
  std::string reason{};
};

// Returns the entry's id, or 0 if no money moves.
std::int64_t post(Books& books, const Heading& heading, Postings postings);
// The book of whoever owes: an account's, or with none that of unenrolled plates.
std::string_view debtor_book(std::string_view account);
v1::Entry entry_numbered(Books& books, std::int64_t id);

// A name in any case, as its account spells it; or as it is, if there is none. Rows that refer to
// an account have that spelling.
std::string account_spelling(Books& books, std::string_view name);
std::optional<v1::Account> find_account(Books& books, std::string_view name);
// Throws ACCOUNT_NOT_FOUND.
v1::Account account_named(Books& books, std::string_view name);

struct StoredBill {
  std::int64_t id = 0;
  std::int64_t vehicle = 0;
  std::string account;
  Money deposit = 0;
  Bytes cursor;  // the last message that was returned
  std::int64_t returned = 0;
  std::int64_t good = 0;
  v1::Bill shown;
};

std::optional<StoredBill> find_bill(Books& books, std::int64_t vehicle, std::uint32_t period);
// Bills all but the refunded tokens, of a bill that is open or has defaulted.
void charge(Books& books, const StoredBill& bill, v1::BillState state, std::int64_t refunded,
            Seconds now);
// Makes each bill that has missed its deadline owe for every token.
void apply_deadlines(Context& context);

struct StatementQuery {
  std::string account;
  std::int64_t vehicle = 0;  // only this one, unless 0
  std::uint32_t period = 0;  // likewise
  int size = 0;
  std::string page_token;
};

v1::Statement statement_of(Books& books, const StatementQuery& query);

}  // namespace pairgate::toll::backend
