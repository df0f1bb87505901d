#include "toll_rules/fields.hpp"

#include <fmt/format.h>

#include <charconv>

namespace pairgate::toll::backend {

void require(bool holds, std::string_view rule) {
  if (!holds) throw Refusal::invalid_field(std::string(rule));
}

void check_text(const char* what, std::string_view text, std::size_t least, std::size_t most,
                std::string_view allowed) {
  if (text.size() >= least && text.size() <= most && is_text(text, allowed)) return;
  throw Refusal::invalid_field(fmt::format(
      "{} must be {} to {} bytes of text, with no control characters", what, least, most));
}

void check_reason(const char* what, std::string_view text, std::size_t least) {
  check_text(what, text, least, 2000, "\r\n\t");
}

void check_time(const char* what, Seconds time) {
  require(time >= 0 && time < year_10000, std::string(what) + " is out of range");
}

void check_caller_name(std::string_view name) {
  constexpr std::string_view allowed =
      "._-@ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
  require(
      !name.empty() && name.size() <= 64 && name.find_first_of(allowed.substr(0, 4)) != 0 &&
          name.find_first_not_of(allowed) == std::string_view::npos,
      "a caller's name is 1 to 64 letters, digits and . _ - @, starting with a letter or digit");
}

void check_account_terms(std::string_view holder, Money credit_limit) {
  check_text("the holder", holder, 0, 200);
  require(credit_limit >= 0 && credit_limit <= max_amount, "the credit limit is out of range");
}

std::string required_plate(std::string_view plate) {
  if (auto key = plate_key(plate)) return *key;
  throw Refusal::invalid_field(
      "a plate has 1 to 16 letters and digits, apart from spaces, dots and dashes");
}

std::int64_t number_after(std::string_view token) {
  std::int64_t number = -1;
  if (token.empty()) return number;
  const auto [end, error] = std::from_chars(token.begin(), token.end(), number);
  require(error == std::errc() && end == token.end(), "the page token is malformed");
  return number;
}

}  // namespace pairgate::toll::backend
