// One function for each RPC. They throw Refusal, ServiceError if pairgated fails, and what the
// store throws. Whoever calls them has checked the caller's grant.
#pragma once

#include "pairgate/toll/v1/operator.pb.h"
#include "pairgate/toll/v1/payment.pb.h"
#include "pairgate/toll/v1/registration.pb.h"
#include "pairgate/toll/v1/schedule.pb.h"
#include "pairgate/toll/v1/verify.pb.h"
#include "toll_rules/context.hpp"
#include "toll_rules/steps.hpp"

namespace pairgate::toll::backend {

// OperatorService
v1::GetStatusResponse get_status(Context& context, const v1::GetStatusRequest& request);
v1::AnnouncePeriodResponse announce_period(Context& context,
                                           const v1::AnnouncePeriodRequest& request);
v1::LowerTariffResponse lower_tariff(Context& context, const v1::LowerTariffRequest& request);
v1::ListPeriodsResponse list_periods(Context& context, const v1::ListPeriodsRequest& request);
v1::GetPeriodResponse get_period(Context& context, const v1::GetPeriodRequest& request);
v1::ClosePeriodResponse close_period(Context& context, const v1::ClosePeriodRequest& request);
v1::ImportVehiclesResponse import_vehicles(Context& context,
                                           const v1::ImportVehiclesRequest& request);
v1::ListVehiclesResponse list_vehicles(Context& context, const v1::ListVehiclesRequest& request);
v1::EndVehicleResponse end_vehicle(Context& context, const v1::EndVehicleRequest& request);
v1::GetLossResponse get_loss(Context& context, const v1::GetLossRequest& request);
v1::ListAccountsResponse list_accounts(Context& context, const v1::ListAccountsRequest& request);
v1::GetAccountResponse get_account(Context& context, const v1::GetAccountRequest& request);
v1::UpdateAccountResponse update_account(Context& context, const v1::UpdateAccountRequest& request);
v1::PostEntryResponse post_entry(Context& context, const v1::PostEntryRequest& request);
v1::ListEntriesResponse list_entries(Context& context, const v1::ListEntriesRequest& request);
v1::SearchCasesResponse search_cases(Context& context, const v1::SearchCasesRequest& request);
v1::GetCaseResponse get_case(Context& context, const v1::GetCaseRequest& request);
v1::DecideCaseResponse decide_case(Context& context, const v1::DecideCaseRequest& request);
v1::PutCallerResponse put_caller(Context& context, const v1::PutCallerRequest& request);
v1::DeleteCallerResponse delete_caller(Context& context, const v1::DeleteCallerRequest& request);
v1::ConfirmOperatorsResponse confirm_operators(Context& context,
                                               const v1::ConfirmOperatorsRequest& request);
v1::ListCallersResponse list_callers(Context& context, const v1::ListCallersRequest& request);
v1::ReleaseReaderResponse release_reader(Context& context, const v1::ReleaseReaderRequest& request);
v1::VoidResultsResponse void_results(Context& context, const v1::VoidResultsRequest& request);
v1::GetRecoveryResponse get_recovery(Context& context, const v1::GetRecoveryRequest& request);
v1::BeginRecoveryResponse begin_recovery(Context& context, const v1::BeginRecoveryRequest& request);
v1::EndRecoveryResponse end_recovery(Context& context, const v1::EndRecoveryRequest& request);

// As `status` and /readyz give it.
std::string recovery_problem(const std::string& cause);

// A page of the schedule ends with the entry that takes it past this.
inline constexpr std::size_t schedule_page_bytes = 2 << 20;
inline constexpr std::uint32_t most_cases_in_a_page = 20;

// A unit's key is held, and looked up, only as this. Nothing if it has the wrong length.
std::optional<Digest> well_formed_unit(std::string_view unit_key);
// One lookup each: whether the books have the unit, and whether it may enrol with the code.
bool is_enrolled(Context& context, const Digest& unit);
bool is_good_code(Context& context, const Digest& unit, std::string_view code);
// In items, each of which is about the work of signing one token of g1-basic.
std::size_t signing_cost(const v1::IssueTokensRequest& request);

// PaymentService
Steps<v1::ReturnTokensResponse> return_tokens(Context& context,
                                              const v1::ReturnTokensRequest& request);
Steps<v1::SettleResponse> settle(Context& context, const v1::SettleRequest& request);
Steps<v1::SurrenderTokensResponse> surrender_tokens(Context& context,
                                                    const v1::SurrenderTokensRequest& request);
Steps<v1::GetStatementResponse> get_statement(Context& context,
                                              const v1::GetStatementRequest& request);
v1::ListCasesResponse list_cases(Context& context, const v1::ListCasesRequest& request);
v1::ContestCaseResponse contest_case(Context& context, const v1::ContestCaseRequest& request);

// RegistrationService
v1::EnrolResponse enrol(Context& context, const v1::EnrolRequest& request);
v1::GetUnitResponse get_unit(Context& context, const v1::GetUnitRequest& request);
Steps<v1::IssueTokensResponse> issue_tokens(Context& context,
                                            const v1::IssueTokensRequest& request);
v1::ListIssuancesResponse list_issuances(Context& context, const v1::ListIssuancesRequest& request);
Steps<v1::PresentReceiptsResponse> present_receipts(Context& context,
                                                    const v1::PresentReceiptsRequest& request);

// ScheduleService
v1::RestoreScheduleResponse restore_schedule(Context& context,
                                             const v1::RestoreScheduleRequest& request);
v1::GetScheduleResponse get_schedule(Context& context, const v1::GetScheduleRequest& request);

// VerifyService
Steps<v1::UploadResponse> upload(Context& context, const v1::UploadRequest& request);
v1::ReadmitResponse readmit(Context& context, const v1::ReadmitRequest& request);

}  // namespace pairgate::toll::backend
