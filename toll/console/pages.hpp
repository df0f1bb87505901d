// The pages that ask the toll server. They throw BadRequest and ServiceError.
#pragma once

#include <optional>

#include "console/page_request.hpp"

namespace pairgate::toll::console {

inline constexpr Seconds certificate_notice = 30 * day;

Page overview_page(const PageRequest& request);
Page cases_page(const PageRequest& request);
Page case_page(const PageRequest& request);
Page accounts_page(const PageRequest& request);
Page statement_page(const PageRequest& request);
Page readers_page(const PageRequest& request);
Page keys_page(const PageRequest& request);
Page recovery_page(const PageRequest& request);

// Gives the page again, with the reason as it was typed, if the decision was not made.
std::optional<Page> decide(const PageRequest& request);

Markup evidence_of(const v1::Period& period, const v1::Case& toll_case);

struct ReaderCounts {
  std::size_t all;
  std::size_t ailing;
};

ReaderCounts count_readers(const PageRequest& request);

// Whichever of those is asked for, or else a page that says what went wrong. The operator is signed
// in, and the form, if any, is genuine.
Response answer_page(PageRequest request);

}  // namespace pairgate::toll::console
