// The worst that each call of a driver or a reader can cost, from its request alone.
// docs/reference/toll/server.md lists these.
#pragma once

#include <cstddef>

#include "toll_rules/handlers.hpp"

namespace pairgate::toll::backend {

struct Cost {
  std::size_t items = 1;  // each is about the work of signing one token
  std::size_t bytes = 0;  // its reply, and what it holds between its steps beside the request
};

// What any request costs for its length, on top of the rest.
std::size_t items_for_length(std::size_t bytes);
// For a call whose key or code turns out to be wrong.
inline constexpr std::size_t wrong_key_items = 10;

Cost cost_of(const v1::EnrolRequest& request);
Cost cost_of(const v1::GetUnitRequest& request);
Cost cost_of(const v1::IssueTokensRequest& request);
Cost cost_of(const v1::ListIssuancesRequest& request);
Cost cost_of(const v1::PresentReceiptsRequest& request);

Cost cost_of(const v1::ReturnTokensRequest& request);
Cost cost_of(const v1::SettleRequest& request);
Cost cost_of(const v1::SurrenderTokensRequest& request);
Cost cost_of(const v1::GetStatementRequest& request);
Cost cost_of(const v1::ListCasesRequest& request);
Cost cost_of(const v1::ContestCaseRequest& request);

// It reads no database.
Cost cost_of(const v1::GetScheduleRequest& request, Context& context);
Cost cost_of(const v1::RestoreScheduleRequest& request);

Cost cost_of(const v1::UploadRequest& request);
Cost cost_of(const v1::ReadmitRequest& request);

}  // namespace pairgate::toll::backend
