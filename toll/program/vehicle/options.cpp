#include "program/commands.hpp"
#include "program/vehicle/commands.hpp"

namespace pairgate::toll {
namespace {

using namespace cli::options;
using driver::Options;

struct Group {
  Command* add(Text name, cmdline::ExitStatus (*body)(const cli::GlobalOptions&, const Options&),
               Text help) const {
    Command* command = program.add(parent, name, body, options, help);
    add_text(command, "--unit", "FILE", options.unit, "The unit's file")->required();
    add_text(command, "--clock-file", "FILE", options.clock_file,
             "Read the time from this file (with --insecure only)");
    return command;
  }

  // For a command that reaches the payment server, or remembers where it is.
  Command* with_payment_server(Command* command) const {
    add_text(command, "--payment-server", "HOST:PORT", options.payment_server,
             "The payment server, if it is not the registration server");
    return command;
  }

  CLI::Option* add_number(Command* command, const char* flag, Text kind,
                          std::uint64_t Options::* field, Text help) const {
    const auto take = [&number = options.*field, flag](Text text) {
      number = long_number_for(flag, text, 1);
    };
    return add_parsed(command, flag, kind, take, help);
  }

  void add_period(Command* command, Text help) const {
    add_text(command, "--period", "NAME", options.period, help);
  }

  Program& program;
  Command* parent;
  Options& options;
};

void add_token_commands(const Group& group) {
  Command* enrol = group.with_payment_server(
      group.add("enrol", driver::enrol, "Make a unit, with the operator's one-time code"));
  add_text(enrol, "--code-file", "FILE", group.options.secret_file,
           "The code, or - for standard input")
      ->required();

  const std::string which = "The period (default: the one that runs, or else the next)";
  Command* first = group.add("register", driver::register_tokens, "Get a period's tokens");
  group.add_number(first, "--count", "N", &Options::count,
                   "How many in all, with those that are spent (default: 2400)");
  group.add_period(first, which);

  Command* more = group.add("top-up", driver::top_up, "Get tokens until a number are ready");
  group.add_number(more, "--count", "N", &Options::count, "How many should be ready")->required();
  group.add_period(more, which);
}

void add_drive_command(const Group& group) {
  Options& options = group.options;
  Command* drive = group.add("drive", driver::drive, "Follow a trip, and broadcast its tokens");
  add_text(drive, "TRIP", "", options.trip,
           "CSV or JSON Lines with time, latitude and longitude, or -")
      ->required();
  add_text(drive, "--radio", "HOST:PORT", options.radio,
           "Where to send over UDP (default: " + options.radio + ')');
  add_text(drive, "--camera", "FILE", options.camera,
           "For trials: append a camera's line for each row with camera = yes");
  drive->add_flag("--from-now", options.from_now, "Move the trip's times, so that it starts now");
  drive->add_flag("--at-once", options.at_once, "For trials: do not wait for each row's time");
}

void add_account_commands(const Group& group) {
  group.add("usage", driver::show_usage, "Show what the unit expects to owe; needs no server");
  group.add_period(group.with_payment_server(group.add(
                       "settle", driver::settle, "Return the unspent tokens, and check the bill")),
                   "The period (default: each that is due)");
  group.add_period(group.with_payment_server(group.add("statement", driver::show_statement,
                                                       "Show the account's bills and entries")),
                   "Only this period");
  group.with_payment_server(
      group.add("cases", driver::show_cases, "Show the account's cases, with their evidence"));

  Command* contest =
      group.with_payment_server(group.add("contest", driver::contest, "Object to a case"));
  group.add_number(contest, "ID", "", &Options::case_id, "The case")->required();
  add_text(contest, "--objection", "TEXT", group.options.objection, "Why it is wrong")->required();
}

void add_recovery_commands(const Group& group) {
  Options& options = group.options;
  group.add("seed", driver::show_seed, "Print the secret that restores the unit");
  Command* restore =
      group.with_payment_server(group.add("restore", driver::restore, "Make a unit from its seed"));
  add_text(restore, "--seed-file", "FILE", options.secret_file, "The seed, or - for standard input")
      ->required();
  restore->add_flag("--old-unit-destroyed", options.is_old_unit_destroyed,
                    "It will never run again, so trust the tokens of times to come");
  group
      .with_payment_server(
          group.add("surrender", driver::surrender, "Put a lost unit's tokens on the block list"))
      ->add_flag("--yes", options.is_confirmed, "Confirm it, since it cannot be undone");
}

}  // namespace

void add_vehicle_commands(Program& program) {
  static Options options;
  const Group group{program, program.add_group("vehicle", "Be the unit in a vehicle"), options};
  add_token_commands(group);
  add_drive_command(group);
  add_account_commands(group);
  add_recovery_commands(group);
  group.add("head", driver::show_head, "Fetch the schedule, and print its head");
}

}  // namespace pairgate::toll
