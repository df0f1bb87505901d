// Checking a request's fields, and paging a list.
#pragma once

#include <algorithm>
#include <charconv>

#include "protocol/basics.hpp"
#include "protocol/names.hpp"
#include "refusal/refusal.hpp"

namespace pairgate::toll::backend {

using Code = Refusal::Code;

inline constexpr Money max_amount = 1'000'000'000'000'000;
inline constexpr std::size_t max_reason_bytes = 2000;

inline void require(bool holds, std::string_view rule) {
  if (!holds) throw Refusal::invalid_field(std::string(rule));
}

inline Refusal not_now(const char* reason, const std::string& message) {
  return {Code::failed_precondition, reason, message};
}

inline void check_text(const char* what, std::string_view text, std::size_t least, std::size_t most,
                       std::string_view allowed = {}) {
  require(text.size() >= least && text.size() <= most && is_text(text, allowed),
          std::string(what) + " must be " + std::to_string(least) + " to " + std::to_string(most) +
              " bytes of text, with no control characters");
}

inline void check_reason(const char* what, std::string_view text, std::size_t least) {
  check_text(what, text, least, max_reason_bytes, "\r\n\t");
}

inline void check_time(const char* what, Seconds time) {
  require(time >= 0 && time < year_10000, std::string(what) + " is out of range");
}

inline std::string required_plate(std::string_view plate) {
  const auto key = plate_key(plate);
  if (!key) {
    throw Refusal::invalid_field(
        "a plate has 1 to 16 letters and digits, apart from spaces, dots and dashes");
  }
  return *key;
}

// SQL's integers are signed, and no stored one is near the top.
inline std::int64_t stored(std::uint64_t number) {
  return static_cast<std::int64_t>(std::min(number, std::uint64_t{1} << 62));
}

// SQL for "the column is parameter N, unless that is empty", which lets an index be used.
inline std::string filter(const std::string& column, int parameter, std::string_view value) {
  return (value.empty() ? "''" : column) + " = ?" + std::to_string(parameter);
}

// SQL for a table's next id. Writers run alone, so ids have no gaps, and rise as they are
// committed.
inline std::string next_id(const std::string& table) {
  return "(SELECT coalesce(max(id), 0) + 1 FROM " + table + ')';
}

template <class Request>
int page_size(const Request& request, std::uint32_t most = 1000) {
  return static_cast<int>(std::min(request.page_size() == 0 ? 100 : request.page_size(), most));
}

// Of a list that is ordered by a number. An empty token gives -1.
inline std::int64_t number_after(std::string_view token) {
  std::int64_t number = -1;
  if (token.empty()) return number;
  const auto [end, error] = std::from_chars(token.begin(), token.end(), number);
  require(error == std::errc() && end == token.end(), "the page token is malformed");
  return number;
}

// Gives `take` up to `size` rows, whose first column is their key. Returns the next page's token.
// The query needs a limit of one more.
template <class Statement, class Take>
std::string take_page(Statement& rows, int size, const Take& take) {
  std::string last;
  for (int taken = 0; rows.next(); ++taken) {
    if (taken == size) return last;
    take();
    last = rows.text(0);
  }
  return {};
}

}  // namespace pairgate::toll::backend
