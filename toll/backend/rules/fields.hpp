// Checking a request's fields.
#pragma once

#include "protocol/names.hpp"
#include "refusal/refusal.hpp"
#include "toll_store/store.hpp"

namespace pairgate::toll::backend {

using Code = Refusal::Code;

inline constexpr Money max_amount = 1'000'000'000'000'000;

inline Refusal not_now(const char* reason, const std::string& message) {
  return {Code::failed_precondition, reason, message};
}

// These throw INVALID_FIELD.
void require(bool holds, std::string_view rule);
void check_text(const char* what, std::string_view text, std::size_t least, std::size_t most,
                std::string_view allowed = {});
void check_reason(const char* what, std::string_view text, std::size_t least);
void check_time(const char* what, Seconds time);
void check_caller_name(std::string_view name);
// The holder and the credit limit, of a request that may set them.
void check_account_terms(std::string_view holder, Money credit_limit);
// Returns its key.
std::string required_plate(std::string_view plate);
// Of a list that is ordered by a number. An empty token gives -1.
std::int64_t number_after(std::string_view token);

template <class Request>
int page_size(const Request& request, std::uint32_t most = 1000) {
  return static_cast<int>(std::min(request.page_size() == 0 ? 100 : request.page_size(), most));
}

template <class Request>
Page page_of(const Request& request, std::uint32_t most = 1000) {
  return {number_after(request.page_token()), page_size(request, most)};
}

}  // namespace pairgate::toll::backend
