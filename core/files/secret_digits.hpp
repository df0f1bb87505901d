// Hex digits of a secret, with no branch or table.
#pragma once

#include <string_view>

namespace pairgate::files {

// All ones if low <= x <= high, and otherwise zero.
inline int within(int x, int low, int high) { return ((low - 1 - x) & (x - high - 1)) >> 16; }

// Negative unless `c` is a hex digit.
inline int digit_value(char c) {
  const int code = static_cast<unsigned char>(c);
  const int lower = code | 0x20;
  const int is_number = within(code, '0', '9');
  const int is_letter = within(lower, 'a', 'f');
  return (is_number & (code - '0')) | (is_letter & (lower - 'a' + 10)) | ~(is_number | is_letter);
}

// The x is tested first: no digit is one, but a secret's first digit may be a 0.
inline std::string_view without_hex_prefix(std::string_view text) {
  if (text.size() < 2 || (text[1] | 0x20) != 'x') return text;
  return text[0] == '0' ? text.substr(2) : text;
}

inline char hex_digit(int value) {
  return static_cast<char>('0' + value + (within(value, 10, 15) & ('a' - '0' - 10)));
}

}  // namespace pairgate::files
