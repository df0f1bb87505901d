#include "program/vehicle/commands.hpp"

#include <algorithm>

#include "base/clock_file.hpp"
#include "base/hex.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "cmdline/input/secret_file.hpp"
#include "cmdline/input/text_input.hpp"
#include "pairgate/toll/v1/payment.pb.h"
#include "program/operator/views.hpp"
#include "protocol/names.hpp"
#include "vehicle/parts.hpp"

namespace pairgate::toll::driver {
namespace {

constexpr std::size_t max_code_bytes = 1024;

Vehicle open(const GlobalOptions& global, const Options& options) {
  return Vehicle(options.unit, settings(global, options));
}

Row row_of(const Usage& usage) {
  const auto money = [&](Money amount) { return operating::money_cell(amount, usage.decimals); };
  return Row()
      .set("period", usage.period)
      .set("issued", usage.issued)
      .set("spent", usage.spent)
      .set("doubtful", usage.doubtful)
      .set("unspent", usage.issued - usage.spent - usage.doubtful)
      .set("price", money(usage.price))
      .set("expected", money(usage.expected))
      .set("billed", usage.billed ? money(*usage.billed) : Cell())
      .set("currency", usage.currency)
      .set("settlement_start", Cell::time(usage.settlement_start.time_since_epoch().count()))
      .set("settlement_deadline", Cell::time(usage.settlement_deadline.time_since_epoch().count()));
}

void print(const GlobalOptions& global, const std::vector<Usage>& all) {
  Table table(global.json, {"period", "issued", "spent", "doubtful", "unspent", "expected",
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
  return global.print({{name, text}}, printable(text) + '\n');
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

bool has_period_due(const Vehicle& vehicle, std::chrono::sys_seconds now) {
  return std::ranges::any_of(vehicle.usage(), [&](const Usage& usage) {
    return !usage.billed && usage.settlement_start <= now;
  });
}

// A toll that was restored from a backup may have lost a settlement that the unit has made.
void catch_up(Vehicle& vehicle) try {
  VehicleParts::catch_up(vehicle);
} catch (const ServiceError& error) {
  if (error.code() != ServiceError::Code::unavailable) throw;
  note(std::string("The toll was not shown the unit's receipts: ") + error.what());
}

ExitStatus enrol(const GlobalOptions& global, const Options& options) {
  const SecretText text = read_secret_text(options.secret_file, global.encoding, max_code_bytes);
  const std::string_view code = trimmed(view(text));
  if (code.empty() || !is_text(code))
    throw std::invalid_argument("the file must hold the enrolment code alone, on one line" +
                                encoding_advice(code));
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
  if (options.period.empty() && !has_period_due(vehicle, given.clock())) catch_up(vehicle);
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
  operating::StatementPrinter printer(account.schedule, global.json);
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
          if (count++ > 0 && !global.json) say("");
          operating::print_case(each, account.schedule, global.json);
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
  operating::print_case(account.payment.call<v1::ContestCaseResponse>(request).toll_case(),
                        account.schedule, global.json);
  return ExitStatus::success;
}

ExitStatus show_seed(const GlobalOptions& global, const Options& options) {
  return print_value(global, "seed", open(global, options).seed());
}

ExitStatus restore(const GlobalOptions& global, const Options& options) {
  const auto seed = to_hex<SecretText>(read_secret_hex(options.secret_file, global.encoding));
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
  Row().set("surrendered", open(global, options).surrender()).print(global.json);
  return ExitStatus::success;
}

ExitStatus show_head(const GlobalOptions& global, const Options& options) {
  if (!options.other_head) return print_value(global, "head", open(global, options).refresh());
  const token_list::Head& other = *options.other_head;
  const std::string own = open(global, options).check_head(other.text());
  return global.print({{"head", own}, {"extends", other.text()}},
                      token_list::agreement_text(own, other) + '\n');
}

void add_drive_options(Command drive, Options& options) {
  drive.argument("TRIP", options.trip, "CSV or JSON Lines with time, latitude and longitude, or -");
  drive.text("--radio", "HOST:PORT", options.radio,
             "Where to send over UDP (default: " + options.radio + ')');
  drive.text("--camera", "FILE", options.camera,
             "For trials: append a camera's line for each row with camera = yes");
  drive.flag("--from-now", options.from_now, "Move the trip's times, so that it starts now");
  drive.flag("--at-once", options.at_once, "For trials: do not wait for each row's time");
}

void add_commands(Command group, Options& options) {
  const auto add = [&](Text name, auto body, Text help) {
    const Command command = group.add(name, body, options, help);
    command.text("--unit", "FILE", options.unit, "The unit's file").required();
    command.text("--clock-file", "FILE", options.clock_file,
                 "Read the time from this file (with --insecure only)");
    return command;
  };
  // For a command that reaches the payment server, or remembers where it is.
  const auto add_paying = [&](Text name, auto body, Text help) {
    const Command command = add(name, body, help);
    command.text("--payment-server", "HOST:PORT", options.payment_server,
                 "The payment server, if it is not the registration server");
    return command;
  };
  const auto add_period = [&](Command command, Text help) {
    command.text("--period", "NAME", options.period, help);
  };

  const Command enrolling =
      add_paying("enrol", enrol, "Make a unit, with the operator's one-time code");
  enrolling.text("--code-file", "FILE", options.secret_file, "The code, or - for standard input")
      .required();
  const std::string which = "The period (default: the one that runs, or else the next)";
  const Command first = add("register", register_tokens, "Get a period's tokens");
  first.number("--count", options.count, 1,
               "How many in all, with those that are spent (default: 2400)");
  add_period(first, which);
  const Command more = add("top-up", top_up, "Get tokens until a number are ready");
  more.number("--count", options.count, 1, "How many should be ready").required();
  add_period(more, which);
  add_drive_options(add("drive", drive, "Follow a trip, and broadcast its tokens"), options);

  add("usage", show_usage, "Show what the unit expects to owe; needs no server");
  add_period(add_paying("settle", settle, "Return the unspent tokens, and check the bill"),
             "The period (default: each that is due)");
  add_period(add_paying("statement", show_statement, "Show the account's bills and entries"),
             "Only this period");
  add_paying("cases", show_cases, "Show the account's cases, with their evidence");
  const Command objecting = add_paying("contest", contest, "Object to a case");
  const auto take_id = [&](Text text) { options.case_id = number_in(text, 1); };
  objecting.parsed("ID", "", take_id, "The case").required();
  objecting.text("--objection", "TEXT", options.objection, "Why it is wrong").required();

  add("seed", show_seed, "Print the secret that restores the unit");
  const Command restoring = add_paying("restore", restore, "Make a unit from its seed");
  restoring.text("--seed-file", "FILE", options.secret_file, "The seed, or - for standard input")
      .required();
  restoring.flag("--old-unit-destroyed", options.is_old_unit_destroyed,
                 "It will never run again, so trust the tokens of times to come");
  add_paying("surrender", surrender, "Put a lost unit's tokens on the block list")
      .flag("--yes", options.is_confirmed, "Confirm it, since it cannot be undone");
  const auto take_head = [&](Text text) { options.other_head = token_list::Head::parse(text); };
  add("head", show_head, "Fetch the schedule, and print its head")
      .parsed("--check", "HEAD", take_head,
              "Exit 0 only if this unit's schedule is, or extends, the one with that head");
}

}  // namespace

VehicleOptions settings(const GlobalOptions& global, const Options& options) {
  if (!options.clock_file.empty() && !global.client.insecure)
    throw std::invalid_argument("--clock-file is accepted only with --insecure");
  return {global.client, options.payment_server, [clock = clock_in(options.clock_file)] {
            return std::chrono::sys_seconds(std::chrono::seconds(clock()));
          }};
}

}  // namespace pairgate::toll::driver

void pairgate::toll::add_vehicle_commands(Command program) {
  static driver::Options options;
  driver::add_commands(program.group("vehicle", "Be the unit in a vehicle"), options);
}
