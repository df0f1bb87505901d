// A tariff as an operator writes it, in TOML.
#pragma once

#include <string_view>

#include "protocol/tariff.hpp"

namespace pairgate::toll {

inline constexpr std::size_t max_tariff_file_bytes = 4 << 20;

// Throws std::invalid_argument, naming the line and the cause.
v1::Tariff parse_tariff(std::string_view text);

// Of sample-tariff.toml.
std::string_view sample_tariff_text();
v1::Tariff sample_tariff();

}  // namespace pairgate::toll
