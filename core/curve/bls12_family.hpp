// The BLS12 family (Barreto, Lynn and Scott, 2002): everything follows from a seed z.
#pragma once

#include "kernels/natural.hpp"

namespace pairgate::curve {

using kernels::Natural;

// The twist that holds G2 is y² = x³ + b·ξ (multiplicative) or y² = x³ + b/ξ (divisive).
enum class Twist { multiplicative, divisive };

struct Bls12Seed {
  Natural magnitude;
  bool negative = false;

  // r = z⁴ - z² + 1
  constexpr Natural order() const {
    const Natural square = magnitude * magnitude;
    return square * square - square + 1;
  }

  // p = (z - 1)²·r/3 + z
  constexpr Natural prime() const {
    const Natural from_one = negative ? magnitude + 1 : magnitude - 1;
    const Natural points = from_one * from_one * order() / 3;
    return negative ? points - magnitude : points + magnitude;
  }
};

}  // namespace pairgate::curve
