#pragma once

#include "protocol/tariff.hpp"

namespace pairgate::toll::operating {

// As a tariff file.
std::string tariff_text(const v1::Tariff& tariff);

}  // namespace pairgate::toll::operating
