// Hex digits of a secret, with no branch or table.
#pragma once

#include <cstdint>
#include <span>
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

template <class Text>
Text to_hex(std::span<const std::uint8_t> bytes) {
  Text text;
  text.reserve(2 * bytes.size() + 1);
  for (const std::uint8_t byte : bytes) {
    text.push_back(hex_digit(byte >> 4));
    text.push_back(hex_digit(byte & 15));
  }
  return text;
}

// Takes either case, after "0x" or not, with white space round it. Empty unless it is such hex.
template <class Buffer>
Buffer from_hex(std::string_view text) {
  const auto is_space = [](char c) { return (within(c, '\t', '\r') | within(c, ' ', ' ')) != 0; };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  text = without_hex_prefix(text);
  Buffer bytes(text.size() / 2);
  int all_values = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const int high = digit_value(text[2 * i]);
    const int low = digit_value(text[2 * i + 1]);
    all_values |= high | low;
    bytes[i] = static_cast<std::uint8_t>((high & 15) << 4 | (low & 15));
  }
  if (all_values < 0 || text.size() % 2 != 0) bytes.clear();
  return bytes;
}

}  // namespace pairgate::files
