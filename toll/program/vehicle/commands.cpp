#include "program/vehicle/commands.hpp"

#include <algorithm>

#include "base/clock_file.hpp"
#include "base/hex.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "cmdline/input/secret_file.hpp"
#include "pairgate/toll/v1/payment.pb.h"
#include "program/operator/views.hpp"
#include "protocol/names.hpp"
#include "vehicle/parts.hpp"

namespace pairgate::toll::driver {
namespace {

using office::Cell;
using office::note;
using office::Row;

constexpr std::size_t max_code_bytes = 1024;

Vehicle open(const GlobalOptions& global, const Options& options) {
  return Vehicle(options.unit, settings(global, options));
}

Row row_of(const Usage& usage) {
  const auto money = [&](Money amount) {
    return Cell{money_text(amount, usage.decimals), std::to_string(amount), true};
  };
  Row row;
  row.set("period", usage.period)
      .set("issued", Cell::count(usage.issued))
      .set("spent", Cell::count(usage.spent))
      .set("doubtful", Cell::count(usage.doubtful))
      .set("unspent", Cell::count(usage.issued - usage.spent - usage.doubtful))
      .set("price", money(usage.price))
      .set("expected", money(usage.expected))
      .set("billed", usage.billed ? money(*usage.billed) : Cell())
      .set("currency", usage.currency)
      .set("settlement_start", Cell::time(usage.settlement_start.time_since_epoch().count()))
      .set("settlement_deadline", Cell::time(usage.settlement_deadline.time_since_epoch().count()));
  return row;
}

void print(const GlobalOptions& global, const std::vector<Usage>& all) {
  office::Table table(global.json, {"period", "issued", "spent", "doubtful", "unspent", "expected",
                                    "billed", "currency", "settlement_start"});
  for (const Usage& usage : all) table.add(row_of(usage));
  table.finish("The unit has no tokens.");
  if (std::any_of(all.begin(), all.end(),
                  [](const Usage& usage) { return usage.doubtful > 0 && !usage.billed; })) {
    note(
        "Doubtful tokens may have been spent by another file with this seed. They are neither "
        "broadcast nor returned.");
  }
}

// The text alone for people, so that it can be saved or compared.
ExitStatus print_value(const GlobalOptions& global, std::string_view name, std::string_view text) {
  if (global.json) {
    Row().set(name, text).print(true);
  } else {
    office::say(text);
  }
  return ExitStatus::success;
}

std::vector<std::string> periods_due(const Vehicle& vehicle, std::chrono::sys_seconds now) {
  std::vector<std::string> due;
  const std::vector<Usage> all = vehicle.usage();
  for (const Usage& usage : all) {
    if (usage.billed) continue;
    if (usage.settlement_start <= now) {
      due.push_back(usage.period);
    } else if (due.empty()) {
      note("Settlement of " + usage.period + " opens at " + utc_time(usage.settlement_start) + '.');
    }
  }
  return due;
}

}  // namespace

VehicleOptions settings(const GlobalOptions& global, const Options& options) {
  if (!options.clock_file.empty() && !global.client.insecure)
    throw std::invalid_argument("--clock-file is accepted only with --insecure");
  return {global.client, options.payment_server, [clock = clock_in(options.clock_file)] {
            return std::chrono::sys_seconds(std::chrono::seconds(clock()));
          }};
}

ExitStatus enrol(const GlobalOptions& global, const Options& options) {
  const SecretText text = cmdline::read_secret_text(options.secret_file, max_code_bytes);
  const std::string_view code = trimmed(view(text));
  if (code.empty() || !is_text(code))
    throw std::invalid_argument("the file must hold the enrolment code alone, on one line");
  const Enrolment vehicle =
      Vehicle::enrol(options.unit, code, settings(global, options)).enrolment();
  Row()
      .set("plate", vehicle.plate)
      .set("vehicle_class", vehicle.vehicle_class)
      .set("account", vehicle.account)
      .print(global.json);
  if (!global.json) note("Enrolled. Keep what `vehicle seed` prints safe, and not in the vehicle.");
  return ExitStatus::success;
}

ExitStatus register_tokens(const GlobalOptions& global, const Options& options) {
  print(global, {open(global, options).register_for(options.count, options.period)});
  return ExitStatus::success;
}

ExitStatus top_up(const GlobalOptions& global, const Options& options) {
  print(global, {open(global, options).top_up(options.count, options.period)});
  return ExitStatus::success;
}

ExitStatus show_usage(const GlobalOptions& global, const Options& options) {
  print(global, open(global, options).usage());
  return ExitStatus::success;
}

ExitStatus settle(const GlobalOptions& global, const Options& options) {
  const VehicleOptions given = settings(global, options);
  Vehicle vehicle(options.unit, given);
  const std::vector<std::string> periods =
      options.period.empty() ? periods_due(vehicle, given.clock()) : std::vector{options.period};
  if (periods.empty()) {
    note("No period is due to be settled.");
    return ExitStatus::success;
  }

  std::vector<Usage> settled;
  settled.reserve(periods.size());
  for (const std::string& period : periods) settled.push_back(vehicle.settle(period));
  print(global, settled);
  ExitStatus status = ExitStatus::success;
  for (const Usage& usage : settled) {
    if (usage.billed == usage.expected) continue;
    note("The bill for " + usage.period +
         " is not what the unit expects: see `vehicle statement` and `vehicle cases`.");
    status = ExitStatus::invalid;
  }
  return status;
}

ExitStatus show_statement(const GlobalOptions& global, const Options& options) {
  Vehicle vehicle = open(global, options);
  const AccountAccess account = VehicleParts::account(vehicle);
  v1::GetStatementRequest request;
  request.set_unit_key(account.unit_key);
  if (!options.period.empty()) {
    const v1::Period* period = account.schedule.named(options.period);
    if (!period)
      throw std::invalid_argument("the schedule has no period named " + excerpt(options.period));
    request.set_period(period->number());
  }
  office::StatementPrinter printer(account.schedule, global.json);
  account.payment.for_each_page<v1::GetStatementResponse>(
      request, [&](const v1::GetStatementResponse& page) { printer.add(page.statement()); });
  printer.finish();
  return ExitStatus::success;
}

ExitStatus show_cases(const GlobalOptions& global, const Options& options) {
  Vehicle vehicle = open(global, options);
  const AccountAccess account = VehicleParts::account(vehicle);
  v1::ListCasesRequest request;
  request.set_unit_key(account.unit_key);
  std::uint64_t count = 0;
  account.payment.for_each_page<v1::ListCasesResponse>(
      request, [&](const v1::ListCasesResponse& page) {
        for (const v1::Case& each : page.cases()) {
          if (count++ > 0 && !global.json) office::say("");
          office::print_case(each, account.schedule, global.json);
        }
      });
  if (count == 0) note("The account has no cases.");
  return ExitStatus::success;
}

ExitStatus contest(const GlobalOptions& global, const Options& options) {
  if (!is_utf8(options.objection)) throw std::invalid_argument("the objection is not UTF-8");
  Vehicle vehicle = open(global, options);
  const AccountAccess account = VehicleParts::account(vehicle);
  v1::ContestCaseRequest request;
  request.set_unit_key(account.unit_key);
  request.set_case_id(options.case_id);
  request.set_objection(options.objection);
  office::print_case(account.payment.call<v1::ContestCaseResponse>(request).toll_case(),
                     account.schedule, global.json);
  return ExitStatus::success;
}

ExitStatus show_seed(const GlobalOptions& global, const Options& options) {
  return print_value(global, "seed", open(global, options).seed());
}

ExitStatus restore(const GlobalOptions& global, const Options& options) {
  const auto seed = to_hex<SecretText>(cmdline::read_secret_hex(options.secret_file));
  const OldUnit old_unit = options.is_old_unit_destroyed ? OldUnit::destroyed : OldUnit::may_run;
  print(global,
        Vehicle::restore(options.unit, view(seed), settings(global, options), old_unit).usage());
  return ExitStatus::success;
}

ExitStatus surrender(const GlobalOptions& global, const Options& options) {
  if (!options.is_confirmed) {
    throw std::invalid_argument(
        "this ends the unit for good, and shows the operator where any doubtful tokens were "
        "heard: add --yes to go on");
  }
  Row().set("surrendered", Cell::count(open(global, options).surrender())).print(global.json);
  return ExitStatus::success;
}

ExitStatus show_head(const GlobalOptions& global, const Options& options) {
  return print_value(global, "head", open(global, options).refresh());
}

}  // namespace pairgate::toll::driver
