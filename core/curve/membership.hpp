// A subgroup check for many points at once, in 64 rounds.
//
// Round k checks the sum of the points whose weight has bit k set. Take a point outside the
// subgroup, and fix all other weights. The sums with and without that point differ by it, so they
// are not both members: at most one value of each bit passes, and so at most one weight. This holds
// whatever the cofactor's primes are, where one weighted sum would miss order 3 one time in three.
#pragma once

#include "curve/buckets.hpp"
#include "curve/scalar.hpp"

namespace pairgate::curve {

// From this many points on, the rounds cost less than a check of each point.
inline constexpr std::size_t fewest_for_rounds = 200;

// For points on the curve, and weights that were drawn after the points were fixed.
template <class G>
bool are_members_vartime(std::span<const Point<typename G::Stored>> points,
                         std::span<const Weight> weights) {
  using P = Point<G>;
  constexpr std::size_t lanes = P::Prime::lanes;
  // A lane takes one byte of the weights, so one addition puts a point into eight rounds.
  constexpr std::size_t byte_values = 256;
  static_assert(sizeof(Weight) % lanes == 0);

  for (std::size_t first_byte = 0; first_byte < sizeof(Weight); first_byte += lanes) {
    Buckets<G> buckets(byte_values);
    for (std::size_t i = 0; i < points.size(); ++i) {
      buckets.add_vartime(in_every_lane<G>(points[i]), [&](std::size_t lane) {
        return (weights[i][0] >> (8 * (first_byte + lane))) % byte_values;
      });
    }
    // The upper half of the buckets is the top bit's round. Folding it down then drops that bit.
    for (std::size_t half = byte_values / 2; half > 0; half /= 2) {
      P sum = buckets[half];
      for (std::size_t k = 1; k < half; ++k) {
        sum = sum + buckets[half + k];
        buckets[k] = buckets[k] + buckets[half + k];
      }
      if ((~G::is_member(sum)).bits() != 0) return false;
    }
  }
  return true;
}

}  // namespace pairgate::curve
