#include "base/numbers.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/text.hpp"

namespace pairgate {

std::string figure(double value) {
  return value >= 99.95 ? with_commas(std::llround(value)) : fmt::format("{:.3g}", value);
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

}  // namespace pairgate
