#include "toll_api/rpc_table.hpp"

#include "toll_api/operator_adapter.hpp"
#include "toll_api/road_adapter.hpp"
#include "toll_rules/handlers.hpp"
#include "toll_store/caller_table.hpp"

namespace pairgate::toll::backend {
namespace {

constexpr std::size_t max_request_bytes = 4 << 20;

}  // namespace

service::RpcTable rpc_table(Context& context, telemetry::AuditLog& audit, DriverRates rates,
                            std::size_t threads) {
  using enum service::Queue;
  using enum service::Audit;
  using enum service::Secrecy;
  using service::anyone;
  const OperatorAdapter on(context, audit);
  const RoadAdapter charged(context, rates, threads);

  // clang-format off
  service::RpcTable table{{PAIRGATE_PROTO_FILES}, max_request_bytes, {
    {"pairgate.toll.v1.OperatorService", {
      {"GetStatus",       operate,   admin, unaudited,   wiped, on(get_status)},
      {"AnnouncePeriod",  operate,   admin, each_change, wiped, on(announce_period)},
      {"LowerTariff",     operate,   admin, each_change, wiped, on(lower_tariff)},
      {"ListPeriods",     operate,   admin, unaudited,   wiped, on(list_periods)},
      {"GetPeriod",       operate,   admin, unaudited,   wiped, on(get_period)},
      {"ClosePeriod",     operate,   admin, each_change, wiped, on(close_period)},
      {"ImportVehicles",  operate,   admin, each_change, wiped, on(import_vehicles)},
      {"ListVehicles",    operate,   admin, unaudited,   wiped, on(list_vehicles)},
      {"EndVehicle",      operate,   admin, each_change, wiped, on(end_vehicle)},
      {"GetLoss",         operate,   admin, unaudited,   wiped, on(get_loss)},
      {"ListAccounts",    operate,   admin, unaudited,   wiped, on(list_accounts)},
      {"GetAccount",      operate,   admin, unaudited,   wiped, on(get_account)},
      {"UpdateAccount",   operate,   admin, each_change, wiped, on(update_account)},
      {"PostEntry",       operate,   admin, each_change, wiped, on(post_entry)},
      {"ListEntries",     operate,   admin, unaudited,   wiped, on(list_entries)},
      {"SearchCases",     operate,   admin, unaudited,   wiped, on(search_cases)},
      {"GetCase",         operate,   admin, unaudited,   wiped, on(get_case)},
      {"DecideCase",      operate,   admin, each_change, wiped, on(decide_case)},
      {"PutCaller",       operate,   admin, each_change, wiped, on(put_caller)},
      {"DeleteCaller",    operate,   admin, each_change, wiped, on(delete_caller)},
      {"ConfirmOperators", operate,  admin, each_change, wiped, on(confirm_operators)},
      {"ListCallers",     operate,   admin, unaudited,   wiped, on(list_callers)},
      {"ReleaseReader",   operate,   admin, each_change, wiped, on(release_reader)},
      {"VoidResults",     operate,   admin, each_change, wiped, on(void_results)},
      {"GetRecovery",     operate,   admin, unaudited,   wiped, on(get_recovery)},
      {"BeginRecovery",   operate,   admin, each_change, wiped, on(begin_recovery)},
      {"EndRecovery",     operate,   admin, each_change, wiped, on(end_recovery)}}},
    // A driver is no caller: the handlers check the unit's key, or the enrolment code.
    {"pairgate.toll.v1.PaymentService", {
      {"ReturnTokens",    anyone,    bulk,  unaudited,   wiped, charged(return_tokens), "payment"},
      {"Settle",          anyone,    bulk,  unaudited,   wiped, charged(settle), "payment"},
      {"SurrenderTokens", anyone,    bulk,  unaudited,   wiped, charged(surrender_tokens), "payment"},
      {"GetStatement",    anyone,    bulk,  unaudited,   wiped, charged(get_statement), "payment"},
      {"ListCases",       anyone,    bulk,  unaudited,   wiped, charged(list_cases), "payment"},
      {"ContestCase",     anyone,    bulk,  unaudited,   wiped, charged(contest_case), "payment"}}},
    {"pairgate.toll.v1.RegistrationService", {
      {"Enrol",           anyone,    bulk,  unaudited,   wiped, charged(enrol), "registration"},
      {"GetUnit",         anyone,    bulk,  unaudited,   wiped, charged(get_unit), "registration"},
      {"IssueTokens",     anyone,    bulk,  unaudited,   wiped, charged(issue_tokens), "registration"},
      {"ListIssuances",   anyone,    bulk,  unaudited,   wiped, charged(list_issuances), "registration"},
      {"PresentReceipts", anyone,    bulk,  unaudited,   wiped, charged(present_receipts), "registration"}}},
    {"pairgate.toll.v1.ScheduleService", {
      {"GetSchedule",     anyone,    bulk,  unaudited,   wiped, charged(get_schedule)},
      {"RestoreSchedule", anyone,    bulk,  unaudited,   wiped, charged(restore_schedule)}}},
    // Readers have a queue of their own, so that no crowd of drivers delays a verdict.
    {"pairgate.toll.v1.VerifyService", {
      {"Upload",          upload_as, quick, unaudited,   plain, charged(upload), "verify"},
      {"Readmit",         anyone,    bulk,  unaudited,   wiped, charged(readmit), "verify"}}}}};
  // clang-format on

  // The only records that the toll holds in memory are its callers.
  for (service::Service& each : table.services) {
    for (service::Method& row : each.methods) row.uses_records = row.operation != anyone;
  }
  return table;
}

}  // namespace pairgate::toll::backend
