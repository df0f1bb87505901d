// `account`, `payment`, `correction`, `ledger` and `case`.
#include "program/operator/session.hpp"

namespace pairgate::toll::operating {
namespace {

ExitStatus write_cases(const Session& session, const Options& options, Table& table) {
  v1::SearchCasesRequest request;
  request.set_period(session.period_number(options.period));
  request.set_plate(options.plate);
  request.set_account(options.account);
  request.set_unenrolled(options.unenrolled);
  request.set_undecided(lower_case(options.state) == "undecided");
  const auto state = value_named<v1::CaseState>(options.state);
  if (!state && !request.undecided() && !options.state.empty())
    throw std::invalid_argument(
        "--state is open, contested, undecided, upheld, dismissed or voided");
  session.for_each_page<v1::SearchCasesResponse>(request, [&](const auto& page) {
    for (const v1::Case& each : page.cases()) {
      if (state && each.state() != *state) continue;
      table.add(session.row(each)
                    .remove("evidence")
                    .set("currency", session.newest().tariff().currency()));
    }
  });
  table.finish("no cases");
  return ExitStatus::success;
}

std::uint64_t case_id(std::string_view typed) {
  if (const auto id = whole_number(typed.substr(typed.starts_with('#') ? 1 : 0))) return *id;
  throw std::invalid_argument(
      excerpt(typed) + " is not a case's number; for a plate's cases, see case list --plate");
}

}  // namespace

ExitStatus list_accounts(const GlobalOptions& global, const Options& options) {
  const Session session(global);
  v1::ListAccountsRequest request;
  request.set_search(options.name);
  Table table(session.json, {"name", "prepaid", "credit_limit", "balance", "unsettled", "holder"});
  session.for_each_page<v1::ListAccountsResponse>(request, [&](const auto& page) {
    for (const v1::Account& account : page.accounts()) table.add(session.row(account));
  });
  table.finish("no accounts");
  return ExitStatus::success;
}

ExitStatus show_statement(const GlobalOptions& global, const Options& options) {
  const Session session(global);
  v1::GetAccountRequest request;
  request.set_account(options.account);
  request.set_period(session.period_number(options.period));
  StatementPrinter printer(session.periods, session.json);
  session.for_each_page<v1::GetAccountResponse>(
      request, [&](const auto& page) { printer.add(page.statement()); });
  printer.finish();
  return ExitStatus::success;
}

ExitStatus update_account(const GlobalOptions& global, const Options& options) {
  if (!options.holder && !options.prepaid && !options.postpaid && options.amount.empty()) {
    throw std::invalid_argument(
        "say what to change, with --holder, --prepaid, --postpaid or --credit-limit");
  }
  const Session session(global);
  v1::UpdateAccountRequest request;
  request.set_account(options.account);
  if (options.holder) request.set_holder(*options.holder);
  if (options.prepaid || options.postpaid) request.set_prepaid(options.prepaid);
  if (!options.amount.empty()) request.set_credit_limit(session.amount(options.amount));
  return session.show(session.row(session.call<v1::UpdateAccountResponse>(request).account()));
}

ExitStatus export_ledger(const GlobalOptions& global, const Options& options) {
  const Session session(global);
  v1::ListEntriesRequest request;
  request.set_period(session.period_number(options.period));
  Table table(session.json,
              {"entry", "time", "kind", "period", "account", "plate", "reference", "reason", "book",
               "amount", "currency"},
              options.out_file, options.force);
  std::uint64_t unbalanced = 0;
  session.for_each_page<v1::ListEntriesResponse>(request, [&](const auto& page) {
    for (const v1::Entry& entry : page.entries()) {
      Row row;
      row.set("entry", entry.id()).append(session.row(entry).remove("id").remove("postings"));
      std::uint64_t sum = 0;  // wraps, where a signed one could overflow
      for (const v1::Posting& posting : entry.postings()) {
        sum += posting.amount();
        table.add(
            row.append(session.row(posting)).set("currency", session.newest().tariff().currency()));
      }
      if (sum == 0) continue;
      ++unbalanced;
      note("entry " + std::to_string(entry.id()) + " does not balance");
    }
  });
  table.finish();
  note("postings: " + with_commas(table.size()) +
       (unbalanced == 0 ? ", and every entry balances" : ""));
  return unbalanced == 0 ? ExitStatus::success : ExitStatus::invalid;
}

ExitStatus list_cases(const GlobalOptions& global, const Options& options) {
  Table table(global.json, case_columns);
  return write_cases(Session(global), options, table);
}

ExitStatus export_cases(const GlobalOptions& global, const Options& options) {
  Table table(global.json,
              {"id", "kind", "proven", "state", "period", "plate", "account", "open_time",
               "decide_time", "count", "fine", "currency", "objection", "reason"},
              options.out_file, options.force);
  const ExitStatus status = write_cases(Session(global), options, table);
  note("cases: " + with_commas(table.size()));
  return status;
}

ExitStatus show_case(const GlobalOptions& global, const Options& options) {
  v1::GetCaseRequest request;
  request.set_case_id(case_id(options.name));
  const Session session(global);
  print_case(session.call<v1::GetCaseResponse>(request).toll_case(), session.periods, session.json);
  return ExitStatus::success;
}

ExitStatus post(v1::EntryKind kind, const GlobalOptions& global, const Options& options) {
  const Session session(global);
  v1::PostEntryRequest request;
  request.set_kind(kind);
  request.set_amount(session.amount(options.amount));
  request.set_reference(options.reference);
  request.set_period(session.period_number(options.period));
  request.set_account(options.account);
  request.set_reason(options.reason);
  if (options.unenrolled) {
    const std::optional<std::string> plate = plate_key(options.account);
    if (!plate) throw std::invalid_argument(excerpt(options.account) + " is not a plate");
    request.clear_account();
    request.set_reason("for " + *plate + (options.reason.empty() ? "" : ": ") + options.reason);
  }
  const auto response = session.call<v1::PostEntryResponse>(request);
  return session.report(describe_entry(response.entry(), session.periods)
                            .set("repeat", Cell::flag(response.repeat())),
                        "entry " + std::to_string(response.entry().id()) + ": a " + name_of(kind) +
                            " of " + session.money(request.amount()) + " for " + options.account +
                            (response.repeat() ? " was posted already" : " is posted"));
}

ExitStatus decide(v1::CaseState decision, const GlobalOptions& global, const Options& options) {
  v1::DecideCaseRequest request;
  request.set_case_id(case_id(options.name));
  request.set_decision(decision);
  request.set_reason(options.reason);
  const Session session(global);
  return session.show(
      session.row(session.call<v1::DecideCaseResponse>(request).toll_case()).remove("evidence"));
}

}  // namespace pairgate::toll::operating
