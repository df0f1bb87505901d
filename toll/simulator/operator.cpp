#include "simulator/operator.hpp"

#include "protocol/names.hpp"

namespace pairgate::toll::simulator {
namespace {

constexpr int rows_in_a_request = 1000;

std::string key_of(std::string_view plate) { return plate_key(plate).value_or(""); }

}  // namespace

Operator::Operator(const Plan& plan, const Servers& servers, Pacer& pacer)
    : plan_(plan), pacer_(pacer), link_(servers.client(Role::payment)) {
  for (std::size_t i = 0; i < plan.drivers.size(); ++i) drivers_[key_of(plan.drivers[i].plate)] = i;
}

void Operator::announce(const v1::Tariff& tariff) {
  constexpr std::array schemes{v1::SCHEME_NO_RECORD, v1::SCHEME_TIME_BOUND, v1::SCHEME_SPOT_RECORD};
  v1::AnnouncePeriodRequest request;
  request.set_scheme(schemes.at(static_cast<std::size_t>(plan_.options.scheme)));
  request.set_suite(plan_.options.suite);
  if (std::ranges::count(plan_.drivers, Conduct::stale, &Driver::conduct) > 0) {
    request.set_name(std::string(previous_period_name));
    request.set_end_time(plan_.start);
    *request.mutable_tariff() = tariff;
    request.mutable_tariff()->clear_classes();
    *request.mutable_tariff()->add_classes() =
        tariff.classes(class_index(tariff, "car").value_or(0));
    call<v1::AnnouncePeriodResponse>(request);
  }
  request.set_name(std::string(period_name));
  request.set_start_time(plan_.start);
  request.set_end_time(plan_.end);
  *request.mutable_tariff() = tariff;
  period_ = call<v1::AnnouncePeriodResponse>(request).period().number();
}

std::vector<std::string> Operator::import_vehicles() {
  std::vector<std::string> codes;
  v1::ImportVehiclesRequest request;
  for (const Driver& driver : plan_.drivers) {
    const Account& account = plan_.accounts[driver.account];
    v1::VehicleRow& row = *request.add_rows();
    row.set_plate(driver.plate);
    row.set_account(account.name);
    row.set_vehicle_class(driver.pays_as_truck ? "truck" : "car");
    row.set_prepaid(account.prepaid);
    row.set_credit_limit(account.prepaid ? 0 : account.cover);
    if (request.rows_size() < rows_in_a_request && &driver != &plan_.drivers.back()) continue;
    const auto response = call<v1::ImportVehiclesResponse>(request);
    for (const v1::ImportResult& result : response.results()) {
      if (!result.error().empty()) throw link_.bad_response("refused a row: " + result.error());
      codes.push_back(result.vehicle().code());
    }
    request.clear_rows();
  }
  if (codes.size() != plan_.drivers.size()) throw link_.bad_response("left out a row");
  Pacer::for_each(plan_.accounts.size(), [&](std::size_t i) {
    const Account& account = plan_.accounts[i];
    if (account.prepaid) pay(account, account.cover, "ahead-");
  });
  return codes;
}

void Operator::collect(const Truth& truth, const std::vector<Receipt>& receipts, bool leaves_some) {
  std::vector<std::vector<v1::Case>> found(plan_.drivers.size());
  pages<v1::SearchCasesResponse>(v1::SearchCasesRequest(), [&](const auto& page) {
    for (const v1::Case& each : page.cases()) {
      if (each.state() != v1::CASE_STATE_OPEN) {
        books_.surprises.push_back(each.plate() + ": a new case is " + toll::name_of(each.state()));
      } else if (const auto driver = driver_of(each.plate())) {
        found[*driver].push_back(each);
      }
    }
  });
  books_.cases.resize(plan_.drivers.size());
  Pacer::for_each(plan_.accounts.size(), [&](std::size_t a) {
    pacer_.step(Work::bookkeeping);
    const Account& account = plan_.accounts[a];
    Money owed = account.prepaid ? -account.cover : 0;
    for (const std::size_t i : account.drivers) {
      const Driver& driver = plan_.drivers[i];
      owed += true_bill(plan_, truth, i, receipts[i]);
      for (const v1::Case& each : found[i]) {
        const bool is_upheld = (!leaves_some || i % 2 == 0) && decide(each, driver);
        books_.cases[i].push_back(
            {each.kind(), each.proven(), each.count(), each.fine(), is_upheld});
        if (is_upheld) owed += each.fine();
      }
    }
    if (owed != 0) pay(account, owed, "invoice-");
  });
}

void Operator::close_period() {
  v1::ClosePeriodRequest request;
  request.set_period(period_);
  if (call<v1::ClosePeriodResponse>(request).period().state() != v1::PERIOD_STATE_CLOSED)
    books_.surprises.emplace_back("the period did not close");
}

const Books& Operator::read_books() {
  books_.bills = read_statements();
  read_ledger();
  pages<v1::ListCallersResponse>(v1::ListCallersRequest(), [&](const auto& page) {
    for (const v1::TollCaller& caller : page.callers()) {
      if (!caller.quarantine().empty()) books_.quarantined.insert(caller.name());
    }
  });
  return books_;
}

std::optional<std::size_t> Operator::driver_of(const std::string& plate) {
  if (const auto found = drivers_.find(key_of(plate)); found != drivers_.end())
    return found->second;
  books_.surprises.push_back("the books name " + plate + ", which is no vehicle's plate");
  return std::nullopt;
}

void Operator::pay(const Account& account, Money amount, const std::string& purpose) {
  v1::PostEntryRequest request;
  request.set_kind(v1::ENTRY_KIND_PAYMENT);
  request.set_account(account.name);
  request.set_amount(amount);
  request.set_reference(purpose + account.name);
  call<v1::PostEntryResponse>(request);
}

// Returns whether it is upheld.
bool Operator::decide(const v1::Case& open, const Driver& driver) {
  v1::DecideCaseRequest request;
  request.set_case_id(open.id());
  request.set_decision(driver.is_honest() ? v1::CASE_STATE_DISMISSED : v1::CASE_STATE_UPHELD);
  request.set_reason("Decided in a simulation.");
  call<v1::DecideCaseResponse>(request);
  return !driver.is_honest();
}

// A statement starts with its bills, and no account here has a page of them.
std::vector<Bill> Operator::read_statements() {
  std::vector<Bill> bills(plan_.drivers.size());
  books_.balances.clear();
  for (const Account& account : plan_.accounts) {
    v1::GetAccountRequest request;
    request.set_account(account.name);
    request.set_period(period_);
    const v1::Statement statement = call<v1::GetAccountResponse>(request).statement();
    books_.balances.push_back(statement.account().balance() + statement.account().unsettled());
    for (const v1::Bill& bill : statement.bills()) {
      if (const auto driver = driver_of(bill.plate())) {
        bills[*driver] = {bill.state() == v1::BILL_STATE_SETTLED, bill.issued(), bill.invalid(),
                          bill.amount()};
      }
    }
  }
  return bills;
}

void Operator::read_ledger() {
  std::map<std::string, Money> posted;
  pages<v1::ListEntriesResponse>(v1::ListEntriesRequest(), [&](const auto& page) {
    for (const v1::Entry& entry : page.entries()) {
      Money sum = 0;
      for (const v1::Posting& posting : entry.postings()) {
        sum += posting.amount();
        books_.totals[posting.book()] += posting.amount();
        if (posting.book() == "account") posted[entry.account()] += posting.amount();
      }
      books_.unbalanced += std::abs(sum);
    }
  });
  for (const Account& account : plan_.accounts) books_.posted.push_back(posted[account.name]);
}

}  // namespace pairgate::toll::simulator
