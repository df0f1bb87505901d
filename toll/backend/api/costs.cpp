#include "toll_api/costs.hpp"

#include <algorithm>

#include "protocol/tariff.hpp"

namespace pairgate::toll::backend {
namespace {

constexpr std::size_t write_items = 20;
constexpr std::size_t pairing_items = 4;  // which a bad token costs
constexpr std::size_t rows_for_an_item = 20;

// A unit, or a receipt that holds no evidence.
constexpr std::size_t record_bytes = 1 << 10;
// A bill or an entry, with its reason.
constexpr std::size_t statement_row_bytes = 2560;
// With the evidence that is shown, and its objection and decision.
constexpr std::size_t case_bytes = max_receipt_bytes;
constexpr std::size_t case_items = 100 / rows_for_an_item;

Cost page_cost(std::size_t rows, std::size_t row_bytes) {
  return {1 + rows / rows_for_an_item, record_bytes + rows * row_bytes};
}

Cost tokens_cost(std::size_t count) {
  return {write_items + count * pairing_items, count * 2 * sizeof(Digest)};
}

}  // namespace

std::size_t items_for_length(std::size_t bytes) { return bytes / (8 << 10); }

Cost cost_of(const v1::EnrolRequest& /*request*/) { return {write_items, 2 * record_bytes}; }

Cost cost_of(const v1::GetUnitRequest& /*request*/) { return {1, record_bytes}; }

// A blind signature is as long as its message.
Cost cost_of(const v1::IssueTokensRequest& request) {
  return {write_items + signing_cost(request), record_bytes + request.ByteSizeLong()};
}

Cost cost_of(const v1::ListIssuancesRequest& request) { return page_cost(page_size(request), 32); }

// Each receipt is held opened, and may be answered by one with less evidence.
Cost cost_of(const v1::PresentReceiptsRequest& request) {
  const std::size_t entries = 1 + request.receipts_size() + request.holdings_size();
  const std::size_t periods = std::min(request.settled_periods_size(), max_presented_periods);
  return {write_items + 2 * entries + periods * case_items,
          2 * request.ByteSizeLong() + entries * record_bytes + periods * max_receipt_bytes};
}

Cost cost_of(const v1::ReturnTokensRequest& request) { return tokens_cost(request.tokens_size()); }

Cost cost_of(const v1::SettleRequest& /*request*/) {
  return {2 * write_items, record_bytes + max_receipt_bytes};
}

Cost cost_of(const v1::SurrenderTokensRequest& request) {
  return tokens_cost(request.tokens_size());
}

Cost cost_of(const v1::GetStatementRequest& request) {
  return page_cost(page_size(request), statement_row_bytes);
}

Cost cost_of(const v1::ListCasesRequest& request) {
  const std::size_t cases = page_size(request, most_cases_in_a_page);
  return {cases * case_items, cases * case_bytes};
}

Cost cost_of(const v1::ContestCaseRequest& /*request*/) {
  return {write_items + case_items, case_bytes};
}

Cost cost_of(const v1::GetScheduleRequest& request, Context& context) {
  constexpr std::size_t longest_page = schedule_page_bytes + max_tariff_bytes + (64 << 10);
  const std::size_t bytes = std::min(context.schedule_bytes_from(request.start()), longest_page);
  return {1 + bytes / (64 << 10), record_bytes + bytes};
}

// It copies the schedule's index and checks a signature, or asks pairgated for its keys.
Cost cost_of(const v1::RestoreScheduleRequest& /*request*/) { return {100, 0}; }

// A reader's limit counts what it sends, as any caller's does.
Cost cost_of(const v1::UploadRequest& request) {
  constexpr std::size_t checked_bytes = 512;
  std::size_t count = request.records_size();
  for (const v1::Record& record : request.records()) count += record.broadcasts_size();
  count = std::min(count, 2 * max_request_items);  // more are refused at once
  return {std::max<std::size_t>(1, count),
          record_bytes + request.ByteSizeLong() + count * checked_bytes};
}

// It writes, and reads every caller again.
Cost cost_of(const v1::ReadmitRequest& /*request*/) { return {100, 0}; }

}  // namespace pairgate::toll::backend
