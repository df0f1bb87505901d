#pragma once

#include <algorithm>
#include <array>

#include "field/fp.hpp"

namespace pairgate::field {

// base^exponent, by sliding windows. The exponent is public; the base may be secret.
template <class F>
F power(const F& base, const Natural& exponent) {
  constexpr std::size_t width = 5;
  std::array<F, (1 << (width - 1))> odd_powers;
  odd_powers[0] = base;
  const F square = base.squared();
  for (std::size_t i = 1; i < odd_powers.size(); ++i) odd_powers[i] = odd_powers[i - 1] * square;

  F result = F::one();
  const std::size_t length = exponent.bit_length();
  for (std::size_t top = length; top > 0;) {
    if (!exponent.bit(top - 1)) {
      result.square_in_place();
      --top;
      continue;
    }
    std::size_t bottom = top - std::min(top, width);
    while (!exponent.bit(bottom)) ++bottom;
    const bool first = top == length;
    std::size_t window = 0;
    for (; top > bottom; --top) {
      window = 2 * window + (exponent.bit(top - 1) ? 1 : 0);
      if (!first) result.square_in_place();
    }
    result *= odd_powers[window / 2];
  }
  return result;
}

}  // namespace pairgate::field
