#include "cmdline/input/hex.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace pairgate::cmdline {
namespace {

constexpr std::uint8_t not_a_digit = 0xff;

constexpr auto digit_values = [] {
  std::array<std::uint8_t, 256> values{};
  values.fill(not_a_digit);
  for (std::uint8_t value = 0; value < 16; ++value)
    values["0123456789abcdef"[value]] = values["0123456789ABCDEF"[value]] = value;
  return values;
}();

std::uint8_t value_of(char digit) { return digit_values[static_cast<std::uint8_t>(digit)]; }

std::string_view digits_of(std::string_view text) {
  text = trimmed(text);
  if (text.size() >= 3 && text.starts_with("=\"") && text.ends_with('"'))
    text = text.substr(2, text.size() - 3);
  if (text.starts_with("0x") || text.starts_with("0X") || text.starts_with("\\x"))
    text.remove_prefix(2);
  return text;
}

std::string fault_in(std::string_view digits) {
  const auto is_digit = [](char c) { return value_of(c) != not_a_digit; };
  const std::size_t at = std::find_if_not(digits.begin(), digits.end(), is_digit) - digits.begin();
  if (at == digits.size()) return "has an odd number of hex digits (" + std::to_string(at) + ")";
  if (digits.size() < 24 && digits.find("E+") != std::string_view::npos)
    return "is " + excerpt(digits) + ": a spreadsheet took the hex for a number";

  std::size_t length = 1;  // of the whole UTF-8 character
  while (length < 4 && at + length < digits.size() && (digits[at + length] & 0xc0) == 0x80)
    ++length;
  return "is not hex: it has " + excerpt(digits.substr(at, length)) + " at digit " +
         std::to_string(at + 1);
}

}  // namespace

std::string read_hex_field(std::string_view text, Bytes& out) {
  const std::string_view digits = digits_of(text);
  out.resize(digits.size() / 2);
  unsigned all_values = 0;
  const char* next = digits.data();
  for (std::uint8_t& byte : out) {
    const unsigned high = value_of(*next++);
    const unsigned low = value_of(*next++);
    all_values |= high | low;
    byte = static_cast<std::uint8_t>(high << 4 | low);
  }
  if (all_values < 16 && digits.size() % 2 == 0) return {};
  return fault_in(digits);
}

}  // namespace pairgate::cmdline
