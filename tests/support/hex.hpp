#pragma once

#include <stdexcept>

#include "base/hex.hpp"

namespace pairgate::test {

using pairgate::bytes_of;
using pairgate::to_hex;

// Throws on anything but an even number of hex digits, so that a typing error cannot pass.
inline Bytes from_hex(std::string_view hex) {
  Bytes bytes(hex.size() / 2);
  if (!decode_hex(hex, bytes)) throw std::invalid_argument("not hex: " + std::string(hex));
  return bytes;
}

}  // namespace pairgate::test
