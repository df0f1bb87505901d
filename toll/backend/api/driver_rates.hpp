#pragma once

#include <cstdint>

namespace pairgate::toll::backend {

// In items a second, or 0 for no limit. An item is about the work of signing one token.
struct DriverRates {
  std::uint32_t unit = 10'000;
  std::uint32_t address = 2'000;  // for the calls that prove no unit
};

}  // namespace pairgate::toll::backend
