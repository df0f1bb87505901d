// One function for each RPC. They throw Refusal, ServiceError if pairgated fails, and what the
// store throws. Whoever calls them has checked the caller's grant.
#pragma once

#include "pairgate/toll/v1/operator.pb.h"
#include "pairgate/toll/v1/payment.pb.h"
#include "pairgate/toll/v1/registration.pb.h"
#include "pairgate/toll/v1/schedule.pb.h"
#include "pairgate/toll/v1/verify.pb.h"
#include "toll_rules/context.hpp"

namespace pairgate::toll::backend {

// OperatorService
v1::GetStatusResponse get_status(Context&, const v1::GetStatusRequest&);
v1::AnnouncePeriodResponse announce_period(Context&, const v1::AnnouncePeriodRequest&);
v1::LowerTariffResponse lower_tariff(Context&, const v1::LowerTariffRequest&);
v1::ListPeriodsResponse list_periods(Context&, const v1::ListPeriodsRequest&);
v1::GetPeriodResponse get_period(Context&, const v1::GetPeriodRequest&);
v1::ClosePeriodResponse close_period(Context&, const v1::ClosePeriodRequest&);
v1::ImportVehiclesResponse import_vehicles(Context&, const v1::ImportVehiclesRequest&);
v1::ListVehiclesResponse list_vehicles(Context&, const v1::ListVehiclesRequest&);
v1::EndVehicleResponse end_vehicle(Context&, const v1::EndVehicleRequest&);
v1::GetLossResponse get_loss(Context&, const v1::GetLossRequest&);
v1::ListAccountsResponse list_accounts(Context&, const v1::ListAccountsRequest&);
v1::GetAccountResponse get_account(Context&, const v1::GetAccountRequest&);
v1::UpdateAccountResponse update_account(Context&, const v1::UpdateAccountRequest&);
v1::PostEntryResponse post_entry(Context&, const v1::PostEntryRequest&);
v1::ListEntriesResponse list_entries(Context&, const v1::ListEntriesRequest&);
v1::SearchCasesResponse search_cases(Context&, const v1::SearchCasesRequest&);
v1::GetCaseResponse get_case(Context&, const v1::GetCaseRequest&);
v1::DecideCaseResponse decide_case(Context&, const v1::DecideCaseRequest&);
v1::PutCallerResponse put_caller(Context&, const v1::PutCallerRequest&);
v1::DeleteCallerResponse delete_caller(Context&, const v1::DeleteCallerRequest&);
v1::ListCallersResponse list_callers(Context&, const v1::ListCallersRequest&);
v1::ReleaseReaderResponse release_reader(Context&, const v1::ReleaseReaderRequest&);
v1::VoidResultsResponse void_results(Context&, const v1::VoidResultsRequest&);

// PaymentService
v1::ReturnTokensResponse return_tokens(Context&, const v1::ReturnTokensRequest&);
v1::SettleResponse settle(Context&, const v1::SettleRequest&);
v1::SurrenderTokensResponse surrender_tokens(Context&, const v1::SurrenderTokensRequest&);
v1::GetStatementResponse get_statement(Context&, const v1::GetStatementRequest&);
v1::ListCasesResponse list_cases(Context&, const v1::ListCasesRequest&);
v1::ContestCaseResponse contest_case(Context&, const v1::ContestCaseRequest&);

// RegistrationService
v1::EnrolResponse enrol(Context&, const v1::EnrolRequest&);
v1::GetUnitResponse get_unit(Context&, const v1::GetUnitRequest&);
v1::IssueTokensResponse issue_tokens(Context&, const v1::IssueTokensRequest&);
v1::ListIssuancesResponse list_issuances(Context&, const v1::ListIssuancesRequest&);

// ScheduleService
v1::GetScheduleResponse get_schedule(Context&, const v1::GetScheduleRequest&);

// VerifyService
v1::UploadResponse upload(Context&, const v1::UploadRequest&);

}  // namespace pairgate::toll::backend
