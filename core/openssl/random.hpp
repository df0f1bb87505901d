#pragma once

#include <cstdint>
#include <span>

namespace pairgate::openssl {

// From the system's generator. Throws std::runtime_error if that fails.
void fill_random(std::span<std::uint8_t> bytes);

}  // namespace pairgate::openssl
