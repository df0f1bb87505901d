#include "cmdline/input/hex.hpp"

#include <algorithm>

#include "base/hex.hpp"
#include "base/text.hpp"

namespace pairgate::cmdline {
namespace {

std::string_view digits_of(std::string_view text) {
  text = trimmed(text);
  if (text.size() >= 3 && text.starts_with("=\"") && text.ends_with('"'))
    text = text.substr(2, text.size() - 3);
  if (text.starts_with("0x") || text.starts_with("0X") || text.starts_with("\\x"))
    text.remove_prefix(2);
  return text;
}

std::string fault_in(std::string_view digits) {
  const std::size_t at =
      std::min(digits.find_first_not_of("0123456789abcdefABCDEF"), digits.size());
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
  return decode_hex(digits, out) ? "" : fault_in(digits);
}

}  // namespace pairgate::cmdline
