// Accounts, and the double-entry ledger behind them.
#pragma once

#include "pairgate/toll/v1/operator.pb.h"
#include "toll_store/store.hpp"

namespace pairgate::toll::backend {

namespace book {
inline constexpr std::string_view account = "account";
inline constexpr std::string_view unenrolled = "unenrolled";
inline constexpr std::string_view deposits = "deposits";
inline constexpr std::string_view cash = "cash";
inline constexpr std::string_view tolls = "tolls";
inline constexpr std::string_view fines = "fines";
inline constexpr std::string_view corrections = "corrections";

// Of whoever owes.
inline std::string_view of_debtor(std::string_view name) {
  return name.empty() ? unenrolled : account;
}
}  // namespace book

// A name in any case, as its account spells it; or as it is, if there is none. Rows that refer to
// an account have that spelling.
std::string account_spelling(Snapshot db, std::string_view name);
std::optional<v1::Account> find_account(Snapshot db, std::string_view name);
// Quicker, since it leaves out what is unsettled.
std::optional<v1::Account> find_terms(Snapshot db, std::string_view name);
v1::ListAccountsResponse account_page(Snapshot db, const v1::ListAccountsRequest& request,
                                      int size);
// Makes it, or changes its terms.
void save_account(Transaction db, const v1::Account& account);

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
std::int64_t post(Transaction db, const Heading& heading, Postings postings);
v1::Entry entry_numbered(Snapshot db, std::int64_t id);
std::optional<std::int64_t> find_entry(Snapshot db, v1::EntryKind kind, std::string_view reference);
// Of all periods, if it is 0.
v1::ListEntriesResponse entry_page(Snapshot db, std::uint32_t period, Page page);

// Which of an account's bills and entries. 0 stands for any.
struct StatementFilter {
  std::int64_t vehicle = 0;
  std::uint32_t period = 0;
};

// Of the statement's account. Returns the last one's id if there are more, or else nothing.
std::string add_entries(Snapshot db, StatementFilter filter, Page page, v1::Statement& statement);

}  // namespace pairgate::toll::backend
