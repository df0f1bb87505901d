// Tests on a secret's characters.
#pragma once

#include <cstdint>

namespace pairgate {

// 0xff if low <= x <= high, and otherwise zero.
inline std::uint8_t within(std::uint8_t x, std::uint8_t low, std::uint8_t high) {
  const auto offset = static_cast<std::uint8_t>(x - low);
  return static_cast<std::uint8_t>((offset - (high - low + 1)) >> 8);
}

}  // namespace pairgate
