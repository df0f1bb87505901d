// The command line of the operator's commands.
#include "program/operator/cells.hpp"
#include "program/operator/commands.hpp"
#include "protocol/names.hpp"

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

// For whichever command is named.
Options given;

Command add(Command parent, Text name, auto run, Text help) {
  return parent.add(name, [run](const GlobalOptions& global) { return run(global, given); }, help);
}

Command with(Command command, Text name, std::string& value, Text help) {
  add_words(command, name, "", value, help).required();
  return command;
}

Command with_period(Command command) {
  return with(command, "PERIOD", given.period, "Its name or its number");
}

Command with_file(Command command, Text help) { return command.argument("FILE", given.file, help); }

Command in_period(Command command) {
  add_words(command, "--period", "PERIOD", given.period, "Only this period");
  return command;
}

Command add_filters(Command command) {
  add_words(command, "--plate", "PLATE", given.plate, "Only this plate");
  add_words(command, "--account", "ACCOUNT", given.account, "Only this account");
  return command;
}

void add_export(Command command) {
  command.output(given.out_file, given.force, "The file to write (default: standard output)");
}

void add_abandon_lost(Command command) {
  command.flag("--abandon-lost", given.abandon_lost,
               "After a restore: give up lost entries, and lock out whoever holds them");
}

void add_tariff(Command group) {
  add(group, "sample", print_sample_tariff, "Print a tariff file to start from");
  with_file(add(group, "check", check_tariff_file, "Check a tariff file, and warn of weak fines"),
            "The tariff");
  const Command lower = add(group, "lower", lower_tariff, "Replace a tariff with a cheaper one");
  with_file(with_period(lower), "The new tariff");
  add_abandon_lost(lower);
  add_words(add(group, "show", show_tariff, "Print a period's tariff as a tariff file"), "PERIOD",
            "", given.period, "Default: the one that runs, or else the newest");
}

void add_period(Command group) {
  const Command announce =
      with(add(group, "announce", announce_period, "Publish a period, with its keys and tariff"),
           "NAME", given.name, "Up to 32 letters, digits, - and _, such as 2030-01");
  announce.text("--tariff", "FILE", given.file, "It can later only be lowered").required();
  add_time(announce, "--start", given.start, "Default: as early as it may");
  add_time(announce, "--end", given.end, "The first moment that is past it").required();
  add_words(announce, "--scheme", "SCHEME", given.scheme,
            "no-record (the default), time-bound or spot-record");
  add_words(announce, "--suite", "SUITE", given.suite, "g1-basic (the default) or rsa");
  add_abandon_lost(announce);
  add(group, "list", list_periods, "List the periods");
  with_period(add(group, "show", show_period, "Show a period's state and figures"));
  with_period(add(group, "close", close_period, "Lock its books and purge its sightings for good"))
      .flag("--yes", given.yes, "Confirm it");
  add(group, "head", show_head, "Print the schedule's digest, for drivers to compare")
      .parsed(
          "--check", "HEAD", [](Text text) { given.other_head = token_list::Head::parse(text); },
          "Exit 0 only if the schedule is, or extends, the one with that head");
}

void add_vehicles(Command group) {
  const Command import = with_file(
      add(group, "import", import_vehicles, "Add vehicles and their accounts from a spreadsheet"),
      "CSV, or -, with the columns plate, account and class,\n"
      "and perhaps holder, prepaid, credit_limit and since");
  import.flag("--dry-run", given.dry_run, "Check every row, and keep nothing");
  const Option codes = import.text("--codes", "FILE", given.codes_file,
                                   "Write the enrolment codes that are still unused, as CSV");
  import.flag("--force", given.force, "Replace that file if it exists").needs(codes);
  add_filters(add(group, "list", list_vehicles, "List vehicles, past ones too"));
  const auto about_plate = [&](Text name, auto body, Text help) {
    return with(add(group, name, body, help), "PLATE", given.plate, "In any spelling");
  };
  add_time(about_plate("end", std::bind_front(end_enrolment, false),
                       "End a plate's enrolment, as when it is sold"),
           "--time", given.end, "Default: now");
  const Command lost =
      about_plate("lost", std::bind_front(end_enrolment, true), "Report a unit lost or stolen");
  add_time(lost, "--time", given.end, "Default: now");
  lost.flag("--replace", given.replace, "Print a code for a new unit");
  about_plate("loss", show_loss, "Show what is known of a lost unit, and suggest a correction");
}

void add_account(Command group) {
  add_words(add(group, "list", list_accounts, "List accounts, with their balances"), "--search",
            "TEXT", given.name, "Part of a name or a holder, or a plate");
  in_period(with(add(group, "statement", show_statement, "Show an account's bills and entries"),
                 "NAME", given.account, "The account"));
  const Command update = with(add(group, "update", update_account, "Change an account's terms"),
                              "NAME", given.account, "The account");

  update.parsed(
      "--holder", "TEXT", [](Text text) { given.holder = composed(text); }, "Whose it is");
  const Option prepaid =
      update.flag("--prepaid", given.prepaid, "Charge tokens as they are issued");
  update.flag("--postpaid", given.postpaid, "Charge tokens at settlement").excludes(prepaid);
  add_words(update, "--credit-limit", "AMOUNT", given.amount, "The most that it may owe");
}

Command add_entry(Command program, Text name, v1::EntryKind kind, Text help, Text amount_help) {
  const Command command = with(add(program, name, std::bind_front(post, kind), help), "ACCOUNT",
                               given.account, "The account's name");
  with(command, "AMOUNT", given.amount, amount_help);
  add_words(command, "--reference", "TEXT", given.reference,
            "Unique to this " + name + ", so that a repeat changes nothing")
      .required();
  return command;
}

void add_entries(Command program) {
  const Command payment =
      add_entry(program, "payment", v1::ENTRY_KIND_PAYMENT, "Record money that an account has paid",
                "Such as 12.50; negative for money paid out");
  add_words(payment, "--reason", "TEXT", given.reason, "A note for the statement");
  payment.flag("--unenrolled", given.unenrolled,
               "ACCOUNT is a plate that has no account, and this pays its fine");
  const Command correction =
      add_entry(program, "correction", v1::ENTRY_KIND_CORRECTION, "Change what an account owes",
                "What it adds; negative, such as -12.50, for a credit");
  add_words(correction, "--reason", "TEXT", given.reason, "For the statement").required();
  add_words(correction, "--period", "PERIOD", given.period, "Whose books it goes in");
}

Command add_case_filters(Command command) {
  add_words(add_filters(in_period(command)), "--state", "STATE", given.state,
            "open, contested, undecided (either of those), upheld, dismissed or voided");
  command.flag("--unenrolled", given.unenrolled, "Only plates that have no account");
  return command;
}

void add_case(Command group) {
  const auto about_case = [&](Text name, auto body, Text help) {
    return with(add(group, name, body, help), "ID", given.name, "The case's number");
  };
  add_case_filters(add(group, "list", list_cases, "List cases"));
  about_case("show", show_case, "Show a case, with its evidence");
  for (const Command decision :
       {about_case("uphold", std::bind_front(decide, v1::CASE_STATE_UPHELD), "Post a case's fine"),
        about_case("dismiss", std::bind_front(decide, v1::CASE_STATE_DISMISSED),
                   "Drop a case, and any fine")})
    add_words(decision, "--reason", "TEXT", given.reason, "The driver sees it");
  add_export(add_case_filters(add(group, "export", export_cases, "Write cases as CSV")));
}

void add_callers(Command group, v1::Role kind, Body* list) {
  const std::string role = name_of(kind);
  const Command admit = with(
      add(group, "add", std::bind_front(add_caller, kind), "Make the profile of a new " + role),
      "NAME", given.name, "Up to 64 letters, digits and . _ - @");
  admit.text("-o,--out", "PROFILE", given.out_file, "A new file, which holds its API key")
      .required();
  admit.flag("--replace", given.replace, "If it has a key already, revoke that");
  add(group, "list", list, "List the " + role + 's');
  with(add(group, "remove", std::bind_front(remove_caller, kind), "Revoke its API key"), "NAME",
       given.name, "The " + role);
}

void add_readers(Command group) {
  add_callers(group, v1::ROLE_READER, list_readers);
  with(add(group, "release", release_reader, "End a reader's quarantine"), "NAME", given.name,
       "The reader");
  const Command withdraw = with(
      add(group, "void", void_results, "Withdraw its results, and the cases that rest on them"),
      "NAME", given.name, "The reader");
  add_time(withdraw, "--start", given.start, "The first moment").required();
  add_time(withdraw, "--end", given.end, "The first that is not voided").required();
}

void add_operators(Command group) {
  add_callers(group, v1::ROLE_OPERATOR, list_operators);
  const Command confirm =
      add(group, "confirm", confirm_operators, "Release credentials that are held after a restore");
  confirm.arguments("NAME", given.names, "Operators that should still be served");
  confirm.flag("--all", given.all, "Every operator, with any that was removed in the lost time");
}

void add_recovery(Command group) {
  add(group, "report", show_recovery, "Show what has come back, and what you must enter again")
      .text("--audit-log", "FILE", given.file, "An audit log that the server no longer has");
  const Command begin = add(group, "begin", begin_recovery,
                            "Say that the books have gone back, where the toll could not see it");
  add_time(begin, "--since", given.start, "When the copy that was restored was made");
  add_words(begin, "--reason", "TEXT", given.reason, "For the report");
  add(group, "end", end_recovery, "Charge missed deadlines, and close periods, again")
      .flag("--yes", given.yes, "Confirm it");
}

void add_all(Command program) {
  add(program, "status", show_status, "Show the server's problems and warnings");
  add_tariff(program.group("tariff", "Write, check and lower tariffs"));
  add_period(program.group("period", "Announce, follow and close billing periods"));
  add_vehicles(program.group("vehicles", "Import vehicles, and deal with lost units"));
  add_account(program.group("account", "List and change accounts, and show statements"));
  add_entries(program);
  add_case(program.group("case", "Review, decide and export cases"));
  const Command ledger = add(program.group("ledger", "Export the ledger"), "export", export_ledger,
                             "Write each posting as a row of CSV");
  add_export(in_period(ledger));
  add_readers(program.group("readers", "Admit roadside readers, and watch their health"));
  add_operators(program.group("operators", "Admit and remove operators"));
  add_recovery(program.group("recovery", "Follow and end the recovery from a restore"));
}

}  // namespace
}  // namespace pairgate::toll::operating

void pairgate::toll::add_operator_commands(Command program) { operating::add_all(program); }
