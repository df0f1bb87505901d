// Values as people type them and spreadsheets save them. A function that refuses one throws
// std::invalid_argument, with a message that starts with the value and says how to mend it.
#pragma once

#include <charconv>
#include <optional>

#include "protocol/basics.hpp"

namespace pairgate::toll::operating {

// Such as "12.50", "1.234,50", "-1 234" or "€12".
Money parse_money(std::string_view text, const std::string& currency, std::uint32_t decimals);

// A finite number, with a decimal point or a decimal comma.
std::optional<double> decimal_in(std::string_view text,
                                 std::chars_format format = std::chars_format::general);

// What parse_time() takes, or a date in a spreadsheet's form if that has only one meaning.
Seconds parse_date(std::string_view text);

bool parse_yes_or_no(std::string_view text);

// In NFC, so that an accent matches however it was entered.
std::string composed(std::string_view text);

// Refuses what a spreadsheet has taken for a number, a date or a formula, and changed.
void refuse_mangled(std::string_view text);

}  // namespace pairgate::toll::operating
