// Hex. No branch or table depends on a digit, so it serves for secrets too.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/bytes.hpp"

namespace pairgate {

// Writes two digits for each byte, in lower case.
void encode_hex(ByteView bytes, char* out);

// Takes digits in either case. False unless they are exactly two for each byte of `out`.
bool decode_hex(std::string_view digits, std::span<std::uint8_t> out);

// Without white space round it, and without "0x".
std::string_view hex_digits(std::string_view text);

template <class Text = std::string>
Text to_hex(ByteView bytes) {
  Text text;
  text.reserve(2 * bytes.size() + 1);  // so that a line's end leaves no second copy
  text.resize(2 * bytes.size());
  encode_hex(bytes, reinterpret_cast<char*>(text.data()));
  return text;
}

// Takes either case, after "0x" or not, with white space round it. Empty unless it is such hex.
template <class Buffer = Bytes>
Buffer from_hex(std::string_view text) {
  const std::string_view digits = hex_digits(text);
  Buffer bytes(digits.size() / 2);
  if (!decode_hex(digits, bytes)) bytes.clear();
  return bytes;
}

}  // namespace pairgate
