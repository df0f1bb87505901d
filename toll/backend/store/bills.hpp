// What each vehicle was issued in a period, and what it has returned.
#pragma once

#include "pairgate/toll/v1/registration.pb.h"
#include "toll_store/ledger.hpp"

namespace pairgate::toll::backend {

struct StoredBill {
  std::int64_t id = 0;
  std::int64_t vehicle = 0;
  std::string account;
  Money deposit = 0;
  // The driver is told none of these until the bill is settled.
  Bytes cursor;  // the last message that was returned
  std::int64_t returned = 0;
  std::int64_t good = 0;
  std::int64_t invalid = 0;
  std::int64_t seen = 0;
  v1::Bill shown;
};

std::optional<StoredBill> find_bill(Snapshot db, std::int64_t vehicle, std::uint32_t period);
bool has_open_bills(Snapshot db, std::uint32_t period);
std::vector<StoredBill> open_bills(Snapshot db, std::uint32_t period, int most);
// Those that are settled, or have defaulted.
std::vector<StoredBill> charged_bills(Snapshot db, std::uint32_t period);
// As add_entries().
std::string add_bills(Snapshot db, StatementFilter filter, Page page, v1::Statement& statement);

// Returns its id.
std::int64_t insert_bill(Transaction db, std::int64_t vehicle, std::uint32_t period,
                         std::string_view account, int class_index);
// Its cursor and its counts.
void save_returns(Transaction db, const StoredBill& bill);
void set_bill_state(Transaction db, std::int64_t bill, v1::BillState state, std::int64_t refunded);

struct Issuance {
  std::int64_t first = 0;
  std::int64_t count = 0;
  Digest digest{};     // of its blinded messages
  Bytes request_id{};  // at pairgated; empty if that names no vehicle

  std::int64_t end() const { return first + count; }
  // False if the books know of it only from pairgated's record, or on the unit's word.
  bool is_confirmed() const { return digest != Digest{}; }
};

// Those that have an index in this range. No unit's index is below 0: rows there hold rivals, and
// what only a settlement has counted.
std::vector<Issuance> issuances_within(Snapshot db, std::int64_t bill, std::int64_t first,
                                       std::int64_t end);
// The first rows that start in this range, in order.
std::vector<Issuance> issuances_starting(Snapshot db, std::int64_t bill, std::int64_t first,
                                         std::int64_t end, std::int64_t most = INT64_MAX);
// Of the period's issuances whose ids name no vehicle.
std::int64_t unnamed_tokens(Snapshot db, std::uint32_t period);
// Rewrites the row that starts at `first`. Its count stays.
void update_issuance(Transaction db, std::int64_t bill, std::int64_t first,
                     const Issuance& issuance);
// A deposit stays, until the bill is charged.
void remove_issuance(Transaction db, std::int64_t bill, const Issuance& issuance);
// `unpaid` counts the tokens that the deposit does not cover.
void add_issuance(Transaction db, std::int64_t bill, const Issuance& issuance, std::int64_t unpaid,
                  Money deposit);
v1::ListIssuancesResponse issuance_page(Snapshot db, std::int64_t vehicle, std::uint32_t period,
                                        Page page);

}  // namespace pairgate::toll::backend
