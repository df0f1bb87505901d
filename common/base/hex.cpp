#include "base/hex.hpp"

#include "base/branchless.hpp"

namespace pairgate {
namespace {

// Above 15 unless `c` is a hex digit.
std::uint8_t digit_value(char c) {
  const auto code = static_cast<std::uint8_t>(c);
  const auto lower = static_cast<std::uint8_t>(code | 0x20);
  const std::uint8_t is_number = within(code, '0', '9');
  const std::uint8_t is_letter = within(lower, 'a', 'f');
  return static_cast<std::uint8_t>((is_number & (code - '0')) | (is_letter & (lower - 'a' + 10)) |
                                   ~(is_number | is_letter));
}

char digit_of(std::uint8_t value) {
  return static_cast<char>('0' + value + (within(value, 10, 15) & ('a' - '0' - 10)));
}

bool is_space(char c) {
  const auto code = static_cast<std::uint8_t>(c);
  return (within(code, '\t', '\r') | within(code, ' ', ' ')) != 0;
}

}  // namespace

void encode_hex(ByteView bytes, char* out) {
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    out[2 * i] = digit_of(bytes[i] >> 4);
    out[2 * i + 1] = digit_of(bytes[i] & 15);
  }
}

bool decode_hex(std::string_view digits, std::span<std::uint8_t> out) {
  if (digits.size() != 2 * out.size()) return false;
  std::uint8_t all_values = 0;
  for (std::size_t i = 0; i < out.size(); ++i) {
    const std::uint8_t high = digit_value(digits[2 * i]);
    const std::uint8_t low = digit_value(digits[2 * i + 1]);
    all_values |= high | low;
    out[i] = static_cast<std::uint8_t>(high << 4 | (low & 15));
  }
  return (all_values & 0xf0) == 0;
}

std::string_view hex_digits(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  // The x is tested first: no digit is one, but a secret's first digit may be a 0.
  if (text.size() < 2 || (text[1] | 0x20) != 'x') return text;
  return text[0] == '0' ? text.substr(2) : text;
}

}  // namespace pairgate
