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
  using service::anyone;
  const OperatorAdapter on(context, audit);
  const RoadAdapter charged(context, rates, threads);

  // clang-format off
  service::RpcTable table{{PAIRGATE_PROTO_FILES}, max_request_bytes, {
    {"pairgate.toll.v1.OperatorService", {
      {"GetStatus",       operate,   admin, unaudited,   on(get_status)},
      {"AnnouncePeriod",  operate,   admin, each_change, on(announce_period)},
      {"LowerTariff",     operate,   admin, each_change, on(lower_tariff)},
      {"ListPeriods",     operate,   admin, unaudited,   on(list_periods)},
      {"GetPeriod",       operate,   admin, unaudited,   on(get_period)},
      {"ClosePeriod",     operate,   admin, each_change, on(close_period)},
      {"ImportVehicles",  operate,   admin, each_change, on(import_vehicles)},
      {"ListVehicles",    operate,   admin, unaudited,   on(list_vehicles)},
      {"EndVehicle",      operate,   admin, each_change, on(end_vehicle)},
      {"GetLoss",         operate,   admin, unaudited,   on(get_loss)},
      {"ListAccounts",    operate,   admin, unaudited,   on(list_accounts)},
      {"GetAccount",      operate,   admin, unaudited,   on(get_account)},
      {"UpdateAccount",   operate,   admin, each_change, on(update_account)},
      {"PostEntry",       operate,   admin, each_change, on(post_entry)},
      {"ListEntries",     operate,   admin, unaudited,   on(list_entries)},
      {"SearchCases",     operate,   admin, unaudited,   on(search_cases)},
      {"GetCase",         operate,   admin, unaudited,   on(get_case)},
      {"DecideCase",      operate,   admin, each_change, on(decide_case)},
      {"PutCaller",       operate,   admin, each_change, on(put_caller)},
      {"DeleteCaller",    operate,   admin, each_change, on(delete_caller)},
      {"ConfirmOperators", operate,  admin, each_change, on(confirm_operators)},
      {"ListCallers",     operate,   admin, unaudited,   on(list_callers)},
      {"ReleaseReader",   operate,   admin, each_change, on(release_reader)},
      {"VoidResults",     operate,   admin, each_change, on(void_results)},
      {"GetRecovery",     operate,   admin, unaudited,   on(get_recovery)},
      {"BeginRecovery",   operate,   admin, each_change, on(begin_recovery)},
      {"EndRecovery",     operate,   admin, each_change, on(end_recovery)}}},
    // A driver is no caller: the handlers check the unit's key, or the enrolment code.
    {"pairgate.toll.v1.PaymentService", {
      {"ReturnTokens",    anyone,    bulk,  unaudited,   charged(return_tokens), "payment"},
      {"Settle",          anyone,    bulk,  unaudited,   charged(settle), "payment"},
      {"SurrenderTokens", anyone,    bulk,  unaudited,   charged(surrender_tokens), "payment"},
      {"GetStatement",    anyone,    bulk,  unaudited,   charged(get_statement), "payment"},
      {"ListCases",       anyone,    bulk,  unaudited,   charged(list_cases), "payment"},
      {"ContestCase",     anyone,    bulk,  unaudited,   charged(contest_case), "payment"}}},
    {"pairgate.toll.v1.RegistrationService", {
      {"Enrol",           anyone,    bulk,  unaudited,   charged(enrol), "registration"},
      {"GetUnit",         anyone,    bulk,  unaudited,   charged(get_unit), "registration"},
      {"IssueTokens",     anyone,    bulk,  unaudited,   charged(issue_tokens), "registration"},
      {"ListIssuances",   anyone,    bulk,  unaudited,   charged(list_issuances), "registration"},
      {"PresentReceipts", anyone,    bulk,  unaudited,   charged(present_receipts), "registration"}}},
    {"pairgate.toll.v1.ScheduleService", {
      {"GetSchedule",     anyone,    bulk,  unaudited,   charged(get_schedule)},
      {"RestoreSchedule", anyone,    bulk,  unaudited,   charged(restore_schedule)}}},
    // Readers have a queue of their own, so that no crowd of drivers delays a verdict.
    {"pairgate.toll.v1.VerifyService", {
      {"Upload",          upload_as, quick, unaudited,   charged(upload), "verify"},
      {"Readmit",         anyone,    bulk,  unaudited,   charged(readmit), "verify"}}}}};
  // clang-format on

  // The only records that the toll holds in memory are its callers.
  for (service::Service& each : table.services) {
    for (service::Method& row : each.methods) row.uses_records = row.operation != anyone;
  }
  return table;
}

}  // namespace pairgate::toll::backend
