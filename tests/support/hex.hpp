#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pairgate::test {

// Throws on anything but an even number of hex digits.
std::vector<std::uint8_t> from_hex(std::string_view hex);
std::string to_hex(std::span<const std::uint8_t> bytes);
std::vector<std::uint8_t> bytes_of(std::string_view text);

}  // namespace pairgate::test
