// The command line of the operator's commands.
#include "program/operator/cells.hpp"
#include "program/operator/commands.hpp"

namespace pairgate::toll::operating {
namespace {

// Text that goes to the server.
Option add_words(Command command, Text flag, Text kind, std::string& value, Text help) {
  return command.parsed(
      flag, kind, [&value](Text text) { value = composed(not_empty(text)); }, help);
}

Option add_time(Command command, Text flag, Seconds& time, Text help) {
  const auto take = [&time](Text text) {
    time = time_in(text).time_since_epoch().count();
    if (time <= 0) throw std::invalid_argument("the time must be after 1970 began");
  };
  command.footer(
      "A TIME is a date, for its start in UTC, or has its zone, as in 2030-02-01T00:00+01:00.");
  return command.parsed(flag, "TIME", take, help);
}

class Commands {
 public:
  Commands(Command program, Options& options) : program_(program), options_(options) {}

  void add_all() {
    add(program_, "status", show_status, "Show the server's problems and warnings");
    add_tariff(program_.group("tariff", "Write, check and lower tariffs"));
    add_period(program_.group("period", "Announce, follow and close billing periods"));
    add_vehicles(program_.group("vehicles", "Import vehicles, and deal with lost units"));
    add_account(program_.group("account", "List and change accounts, and show statements"));
    add_entries();
    add_case(program_.group("case", "Review, decide and export cases"));
    const Command ledger = add(program_.group("ledger", "Export the ledger"), "export",
                               export_ledger, "Write each posting as a row of CSV");
    add_export(in_period(ledger));
    add_readers(program_.group("readers", "Admit roadside readers, and watch their health"));
    add_callers(program_.group("operators", "Admit and remove operators"), "operator",
                {add_operator, list_operators, remove_operator});
  }

 private:
  Command add(Command parent, Text name, Body* body, Text help) {
    return parent.add(name, body, options_, help);
  }

  static Command with(Command command, Text name, std::string& value, Text help) {
    add_words(command, name, "", value, help).required();
    return command;
  }

  Command with_period(Command command) {
    return with(command, "PERIOD", options_.period, "Its name or its number");
  }

  Command with_file(Command command, Text help) {
    return command.argument("FILE", options_.file, help);
  }

  Command in_period(Command command) {
    add_words(command, "--period", "PERIOD", options_.period, "Only this period");
    return command;
  }

  Command add_filters(Command command) {
    add_words(command, "--plate", "PLATE", options_.plate, "Only this plate");
    add_words(command, "--account", "ACCOUNT", options_.account, "Only this account");
    return command;
  }

  void add_export(Command command) {
    command.output(options_.out_file, options_.force,
                   "The file to write (default: standard output)");
  }

  void add_tariff(Command group) {
    add(group, "sample", print_sample_tariff, "Print a tariff file to start from");
    with_file(add(group, "check", check_tariff_file, "Check a tariff file, and warn of weak fines"),
              "The tariff");
    with_file(with_period(add(group, "lower", lower_tariff, "Replace a tariff with a cheaper one")),
              "The new tariff");
    add_words(add(group, "show", show_tariff, "Print a period's tariff as a tariff file"), "PERIOD",
              "", options_.period, "Default: the one that runs, or else the newest");
  }

  void add_period(Command group) {
    const Command announce =
        with(add(group, "announce", announce_period, "Publish a period, with its keys and tariff"),
             "NAME", options_.name, "Up to 32 letters, digits, - and _, such as 2030-01");
    announce.text("--tariff", "FILE", options_.file, "It can later only be lowered").required();
    add_time(announce, "--start", options_.start, "Default: as early as it may");
    add_time(announce, "--end", options_.end, "The first moment that is past it").required();
    add_words(announce, "--scheme", "SCHEME", options_.scheme,
              "no-record (the default), time-bound or spot-record");
    add_words(announce, "--suite", "SUITE", options_.suite, "g1-basic (the default) or rsa");
    add(group, "list", list_periods, "List the periods");
    with_period(add(group, "show", show_period, "Show a period's state and figures"));
    with_period(
        add(group, "close", close_period, "Lock its books and purge its sightings for good"))
        .flag("--yes", options_.yes, "Confirm it");
    add(group, "head", show_head, "Print the schedule's digest, for drivers to compare");
  }

  void add_vehicles(Command group) {
    const Command import = with_file(
        add(group, "import", import_vehicles, "Add vehicles and their accounts from a spreadsheet"),
        "CSV, or -, with the columns plate, account and class,\n"
        "and perhaps holder, prepaid, credit_limit and since");
    import.flag("--dry-run", options_.dry_run, "Check every row, and keep nothing");
    const Option codes = import.text("--codes", "FILE", options_.codes_file,
                                     "Write the enrolment codes that are still unused, as CSV");
    import.flag("--force", options_.force, "Replace that file if it exists").needs(codes);
    add_filters(add(group, "list", list_vehicles, "List vehicles, past ones too"));
    const auto about_plate = [&](Text name, Body* body, Text help) {
      return with(add(group, name, body, help), "PLATE", options_.plate, "In any spelling");
    };
    add_time(about_plate("end", end_vehicle, "End a plate's enrolment, as when it is sold"),
             "--time", options_.end, "Default: now");
    const Command lost = about_plate("lost", lose_vehicle, "Report a unit lost or stolen");
    add_time(lost, "--time", options_.end, "Default: now");
    lost.flag("--replace", options_.replace, "Print a code for a new unit");
    about_plate("loss", show_loss, "Show what is known of a lost unit, and suggest a correction");
  }

  void add_account(Command group) {
    add_words(add(group, "list", list_accounts, "List accounts, with their balances"), "--search",
              "TEXT", options_.name, "Part of a name or a holder, or a plate");
    in_period(with(add(group, "statement", show_statement, "Show an account's bills and entries"),
                   "NAME", options_.account, "The account"));
    const Command update = with(add(group, "update", update_account, "Change an account's terms"),
                                "NAME", options_.account, "The account");
    Options& to = options_;
    update.parsed(
        "--holder", "TEXT", [&to](Text text) { to.holder = composed(text); }, "Whose it is");
    const Option prepaid = update.flag("--prepaid", to.prepaid, "Charge tokens as they are issued");
    update.flag("--postpaid", to.postpaid, "Charge tokens at settlement").excludes(prepaid);
    add_words(update, "--credit-limit", "AMOUNT", to.amount, "The most that it may owe");
  }

  Command add_entry(Text name, Body* body, Text help, Text amount_help) {
    const Command command =
        with(add(program_, name, body, help), "ACCOUNT", options_.account, "The account's name");
    with(command, "AMOUNT", options_.amount, amount_help);
    add_words(command, "--reference", "TEXT", options_.reference,
              "Unique to this " + name + ", so that a repeat changes nothing")
        .required();
    return command;
  }

  void add_entries() {
    const Command payment =
        add_entry("payment", post_payment, "Record money that an account has paid",
                  "Such as 12.50; negative for money paid out");
    add_words(payment, "--reason", "TEXT", options_.reason, "A note for the statement");
    payment.flag("--unenrolled", options_.unenrolled,
                 "ACCOUNT is a plate that has no account, and this pays its fine");
    const Command correction =
        add_entry("correction", post_correction, "Change what an account owes",
                  "What it adds; negative, such as -12.50, for a credit");
    add_words(correction, "--reason", "TEXT", options_.reason, "For the statement").required();
    add_words(correction, "--period", "PERIOD", options_.period, "Whose books it goes in");
  }

  Command add_case_filters(Command command) {
    add_words(add_filters(in_period(command)), "--state", "STATE", options_.state,
              "open, contested, undecided (either of those), upheld, dismissed or voided");
    command.flag("--unenrolled", options_.unenrolled, "Only plates that have no account");
    return command;
  }

  void add_case(Command group) {
    const auto about_case = [&](Text name, Body* body, Text help) {
      return with(add(group, name, body, help), "ID", options_.name, "The case's number");
    };
    add_case_filters(add(group, "list", list_cases, "List cases"));
    about_case("show", show_case, "Show a case, with its evidence");
    for (const Command decision :
         {about_case("uphold", uphold_case, "Post a case's fine"),
          about_case("dismiss", dismiss_case, "Drop a case, and any fine")})
      add_words(decision, "--reason", "TEXT", options_.reason, "The driver sees it");
    add_export(add_case_filters(add(group, "export", export_cases, "Write cases as CSV")));
  }

  struct CallerBodies {
    Body* add;
    Body* list;
    Body* remove;
  };

  void add_callers(Command group, Text role, CallerBodies bodies) {
    const Command admit = with(add(group, "add", bodies.add, "Make the profile of a new " + role),
                               "NAME", options_.name, "Up to 64 letters, digits and . _ - @");
    admit.text("-o,--out", "PROFILE", options_.out_file, "A new file, which holds its API key")
        .required();
    admit.flag("--replace", options_.replace, "If it has a key already, revoke that");
    add(group, "list", bodies.list, "List the " + role + 's');
    with(add(group, "remove", bodies.remove, "Revoke its API key"), "NAME", options_.name,
         "The " + role);
  }

  void add_readers(Command group) {
    add_callers(group, "reader", {add_reader, list_readers, remove_reader});
    with(add(group, "release", release_reader, "End a reader's quarantine"), "NAME", options_.name,
         "The reader");
    const Command withdraw = with(
        add(group, "void", void_results, "Withdraw its results, and the cases that rest on them"),
        "NAME", options_.name, "The reader");
    add_time(withdraw, "--start", options_.start, "The first moment").required();
    add_time(withdraw, "--end", options_.end, "The first that is not voided").required();
  }

  Command program_;
  Options& options_;
};

}  // namespace
}  // namespace pairgate::toll::operating

void pairgate::toll::add_operator_commands(Command program) {
  static operating::Options options;
  operating::Commands(program, options).add_all();
}
