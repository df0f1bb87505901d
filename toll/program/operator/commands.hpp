// The operator's commands.
#pragma once

#include "pairgate/toll/v1/operator.pb.h"
#include "program/commands.hpp"
#include "protocol/basics.hpp"
#include "token_list/head.hpp"

namespace pairgate::toll::operating {

using namespace cmdline;

// What was typed. A time of 0, and empty text, were left out.
struct Options {
  std::string name;  // of what the command is about
  std::string file;
  std::string out_file = "-";
  std::string codes_file;
  std::string period;
  std::string scheme;
  std::string suite;
  std::string plate;
  std::string account;
  std::string state;
  std::string amount;
  std::string reference;
  std::string reason;
  std::optional<std::string> holder;
  std::optional<token_list::Head> other_head;
  std::vector<std::string> names;
  Seconds start = 0;
  Seconds end = 0;
  bool all = false;
  bool abandon_lost = false;
  bool dry_run = false;
  bool force = false;
  bool prepaid = false;
  bool postpaid = false;
  bool replace = false;
  bool unenrolled = false;
  bool yes = false;
};

using Body = ExitStatus(const GlobalOptions&, const Options&);

Body show_status, print_sample_tariff, check_tariff_file, lower_tariff, show_tariff;
Body announce_period, list_periods, show_period, close_period, show_head;
Body show_recovery, begin_recovery, end_recovery;

Body import_vehicles, list_vehicles, show_loss;
ExitStatus end_enrolment(bool lost, const GlobalOptions& global, const Options& options);

Body list_accounts, show_statement, update_account, export_ledger, list_cases, export_cases,
    show_case;
ExitStatus post(v1::EntryKind kind, const GlobalOptions& global, const Options& options);
ExitStatus decide(v1::CaseState decision, const GlobalOptions& global, const Options& options);

Body list_readers, release_reader, void_results, list_operators, confirm_operators;
ExitStatus add_caller(v1::Role role, const GlobalOptions& global, const Options& options);
ExitStatus remove_caller(v1::Role role, const GlobalOptions& global, const Options& options);

}  // namespace pairgate::toll::operating
