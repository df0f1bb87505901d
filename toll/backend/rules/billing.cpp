#include "toll_rules/billing.hpp"

#include "toll_store/checks.hpp"
#include "toll_store/periods.hpp"
#include "toll_store/recovery.hpp"

namespace pairgate::toll::backend {
namespace {

constexpr int defaults_in_a_commit = 500;
// Time-bound needs up to 1.7 million. The bound keeps a free class from using up its key.
constexpr std::int64_t max_bill_tokens = 1 << 21;

int class_in(const v1::Period& period, const StoredVehicle& vehicle) {
  if (const auto index = class_index(period.tariff(), vehicle.unit.vehicle_class())) return *index;
  throw std::logic_error("the period lacks the vehicle's class");
}

Heading heading_for(const StoredBill& bill, v1::EntryKind kind, std::string reason, Seconds now) {
  return {now,
          kind,
          bill.shown.period(),
          bill.account,
          bill.vehicle,
          bill.shown.plate(),
          "",
          std::move(reason)};
}

// Returns whether it found any.
bool default_some(Transaction db, const v1::Period& period, Seconds now) {
  if (is_recovering(db)) return false;
  check_prices(db, period);
  const std::vector<StoredBill> late = open_bills(db, period.number(), defaults_in_a_commit);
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

StoredBill bill_for(Transaction db, const StoredVehicle& vehicle, const v1::Period& period) {
  if (auto bill = find_bill(db, vehicle.id, period.number())) return *bill;
  insert_bill(db, vehicle.id, period.number(), vehicle.unit.account(), class_in(period, vehicle));
  if (auto bill = find_bill(db, vehicle.id, period.number())) return *bill;
  throw std::logic_error("the books lack a period's classes");
}

std::int64_t tokens_that_fit(Snapshot db, const StoredVehicle& vehicle, const v1::Period& period) {
  const auto bill = find_bill(db, vehicle.id, period.number());
  const std::int64_t most =
      std::max<std::int64_t>(max_bill_tokens - (bill ? stored(bill->shown.issued()) : 0), 0);
  const Money price = class_terms(db, period.number(), class_in(period, vehicle)).price;
  if (price == 0) return most;
  const v1::Account account = account_named(db, vehicle.unit.account());
  const Money room = account.credit_limit() - account.balance() - account.unsettled();
  return std::clamp<std::int64_t>(room / price, 0, most);
}

void charge_issuance(Transaction db, const StoredBill& bill, const Issuance& issuance,
                     Seconds now) {
  const auto account = find_terms(db, bill.account);
  const bool is_prepaid = account && account->prepaid();
  const Money deposit = is_prepaid ? issuance.count * bill.shown.price() : 0;
  add_issuance(db, bill.id, issuance, is_prepaid ? 0 : issuance.count, deposit);
  post(db,
       heading_for(bill, v1::ENTRY_KIND_PREPAYMENT, fmt::format("{} tokens issued", issuance.count),
                   now),
       {{book::account, deposit}, {book::deposits, -deposit}});
}

void post_change(Transaction db, const StoredBill& before, const std::string& reason, Seconds now) {
  const auto after = find_bill(db, before.vehicle, before.shown.period());
  const Money more = after ? after->shown.amount() - before.shown.amount() : 0;
  Heading heading =
      heading_for(before, more > 0 ? v1::ENTRY_KIND_TOLL : v1::ENTRY_KIND_REFUND, reason, now);
  // A closed period's books are locked, so there the difference is a correction in no period.
  const bool is_locked = is_closed(db, heading.period);
  if (is_locked) {
    heading.kind = v1::ENTRY_KIND_CORRECTION;
    heading.period = 0;
  }
  post(db, heading, {{book::account, more}, {is_locked ? book::corrections : book::tolls, -more}});
}

void charge(Transaction db, const StoredBill& bill, v1::BillState state, std::int64_t refunded,
            Seconds now) {
  const v1::Bill& shown = bill.shown;
  Heading heading = heading_for(bill, v1::ENTRY_KIND_TOLL, "", now);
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
  while (apply_some_deadlines(context)) {
  }
}

bool apply_some_deadlines(Context& context) {
  const auto schedule = context.schedule();
  const Seconds now = context.passed();
  std::vector<std::uint32_t> late;
  context.store.read([&](Snapshot db) {
    for (std::uint32_t number = 1; number <= schedule->period_count(); ++number) {
      if (now >= settlement_deadline(*schedule->find(number)) && has_open_bills(db, number))
        late.push_back(number);
    }
    if (!late.empty() && is_recovering(db)) late.clear();
  });
  if (late.empty() || !context.scrubber.finds_sound()) return false;
  for (const std::uint32_t period : late) {
    const auto some = [&](Transaction db) {
      return default_some(db, *schedule->find(period), now);
    };
    if (context.store.write(everything, some)) return true;
  }
  return false;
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
