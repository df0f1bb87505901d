// A tariff as an operator writes it, in TOML.
#pragma once

#include <filesystem>

#include "protocol/tariff.hpp"

namespace pairgate::toll {

// Throws std::invalid_argument, naming the file, the place and the cause.
v1::Tariff read_tariff(const std::filesystem::path& file);

// Of sample-tariff.toml.
std::string_view sample_tariff_text();
v1::Tariff sample_tariff();

}  // namespace pairgate::toll
