#include "toll_rules/billing.hpp"

namespace pairgate::toll::backend {
namespace {

constexpr int defaults_in_a_commit = 500;

// Returns whether it found any.
bool default_some(Transaction db, std::uint32_t period, Seconds now) {
  const std::vector<StoredBill> late = open_bills(db, period, defaults_in_a_commit);
  for (const StoredBill& bill : late) charge(db, bill, v1::BILL_STATE_DEFAULTED, 0, now);
  return !late.empty();
}

}  // namespace

v1::Account account_named(Snapshot db, std::string_view name) {
  check_text("an account's name", name, 1, 64);
  if (auto account = find_account(db, name)) return *account;
  throw Refusal(Code::not_found, "ACCOUNT_NOT_FOUND",
                fmt::format("there is no account named \"{}\"", name));
}

void charge(Transaction db, const StoredBill& bill, v1::BillState state, std::int64_t refunded,
            Seconds now) {
  const v1::Bill& shown = bill.shown;
  Heading heading{now,          v1::ENTRY_KIND_TOLL, shown.period(),
                  bill.account, bill.vehicle,        shown.plate()};
  if (shown.state() == v1::BILL_STATE_DEFAULTED) {
    const Money refund = refunded * shown.price();
    heading.kind = v1::ENTRY_KIND_REFUND;
    heading.reason = fmt::format("{} tokens returned late", refunded);
    post(db, heading, {{book::tolls, refund}, {book::account, -refund}});
  } else {
    const Money amount = (stored(shown.issued()) - refunded) * shown.price();
    heading.reason = state == v1::BILL_STATE_DEFAULTED
                         ? fmt::format("{} tokens issued, and the deadline missed", shown.issued())
                         : fmt::format("{} tokens issued, {} refunded", shown.issued(), refunded);
    post(db, heading,
         {{book::account, amount - bill.deposit},
          {book::deposits, bill.deposit},
          {book::tolls, -amount}});
  }
  set_bill_state(db, bill.id, state, refunded);
}

void apply_deadlines(Context& context) {
  const auto schedule = context.schedule();
  const Seconds now = context.now();
  std::vector<std::uint32_t> late;
  context.store.read([&](Snapshot db) {
    for (std::uint32_t number = 1; number <= schedule->period_count(); ++number) {
      if (now >= settlement_deadline(*schedule->find(number)) && has_open_bills(db, number))
        late.push_back(number);
    }
  });
  for (const std::uint32_t period : late) {
    const auto some = [&](Transaction db) { return default_some(db, period, now); };
    while (context.store.write(everything, some)) {
    }
  }
}

// A token is "b" and the last bill, or "e" and the last entry.
v1::Statement statement_of(Snapshot db, std::string_view account, StatementFilter filter, int size,
                           std::string_view page_token) {
  const std::string_view token = page_token.empty() ? "b" : page_token;
  require(token[0] == 'b' || token[0] == 'e', "the page token is malformed");
  Page page{number_after(token.substr(1)), size};
  v1::Statement statement;
  *statement.mutable_account() = account_named(db, account);

  if (token[0] == 'b') {
    const std::string last = add_bills(db, filter, page, statement);
    if (statement.bills_size() == size) {
      statement.set_next_page_token(last.empty() ? "e" : 'b' + last);
      return statement;
    }
    page = {0, size - statement.bills_size()};
  }
  const std::string last = add_entries(db, filter, page, statement);
  if (!last.empty()) statement.set_next_page_token('e' + last);
  return statement;
}

}  // namespace pairgate::toll::backend
