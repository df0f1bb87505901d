// Multi-scalar multiplication by Pippenger's buckets, with signed digits.
//
// Each lane works on a window of its own, so two lanes never meet in one bucket.
#pragma once

#include <vector>

#include "curve/point.hpp"
#include "curve/scalar.hpp"

namespace pairgate::curve {

// The width with the fewest additions: in each pass, one for each point and two for each bucket.
inline std::size_t msm_width(std::size_t count, std::size_t bits, std::size_t lanes) {
  const auto additions = [&](std::size_t width) {
    const std::size_t passes = kernels::divide_up(kernels::divide_up(bits, width), lanes);
    return passes * (count + (std::size_t{1} << width));
  };
  constexpr std::size_t widest = 13;
  std::size_t best = 2;
  for (std::size_t width = 3; width <= widest; ++width) {
    if (additions(width) < additions(best)) best = width;
  }
  return best;
}

// Lane i gets the sum of digit(first_window + i)·point, over all the points.
template <class G, std::size_t N>
Point<G> window_sums_vartime(std::span<const Point<typename G::Stored>> points,
                             std::span<const Limbs<N>> numbers, std::size_t first_window,
                             std::size_t width) {
  using P = Point<G>;
  using F = typename P::Prime;
  // Bucket 0 takes what a zero digit adds, and is never read.
  std::vector<P> buckets((std::size_t{1} << (width - 1)) + 1, P::identity());
  std::vector<bool> used(buckets.size());

  for (std::size_t i = 0; i < points.size(); ++i) {
    field::PerLane<F, SignedDigit> digits;
    for (std::size_t lane = 0; lane < F::lanes; ++lane) {
      digits[lane] = booth_digit(numbers[i], first_window + lane, width);
    }
    P term = field::broadcast<P>(points[i]);
    term.negate_if(field::gather_mask<F>([&](std::size_t lane) { return digits[lane].negative; }));

    if constexpr (F::lanes == 1) {
      const std::size_t at = digits[0].magnitude;
      if (at != 0) buckets[at] = used[at] ? buckets[at] + term : term;
      used[at] = true;
    } else {
      P held = buckets[digits[0].magnitude];
      for (std::size_t lane = 1; lane < F::lanes; ++lane) {
        held.assign_if(F::Mask::only(lane), buckets[digits[lane].magnitude]);
      }
      const P sum = held + term;
      for (std::size_t lane = 0; lane < F::lanes; ++lane) {
        buckets[digits[lane].magnitude].assign_if(F::Mask::only(lane), sum);
      }
    }
  }

  // Bucket k is in k of the running sums.
  P running = buckets.back();
  P total = running;
  for (std::size_t k = buckets.size() - 2; k > 0; --k) {
    running = running + buckets[k];
    total = total + running;
  }
  return total;
}

// The sum of numbers[i]·points[i], for signed numbers and any points on the curve. It leaks the
// numbers.
template <class G, std::size_t N>
Point<typename G::Stored> msm_vartime(std::span<const Point<typename G::Stored>> points,
                                      std::span<const Limbs<N>> numbers) {
  using P = Point<G>;
  using StoredPoint = Point<typename G::Stored>;
  constexpr std::size_t lanes = P::Prime::lanes;
  const std::size_t width = msm_width(points.size(), 64 * N, lanes);
  const std::size_t windows = kernels::divide_up(64 * N, width);

  std::vector<StoredPoint> sums;
  for (std::size_t first = 0; first < windows; first += lanes) {
    const auto pass =
        field::scatter<StoredPoint>(window_sums_vartime<G, N>(points, numbers, first, width));
    sums.insert(sums.end(), pass.begin(), pass.end());
  }

  P total = field::broadcast<P>(sums[windows - 1]);
  for (std::size_t i = windows - 1; i-- > 0;) {
    total = total.doubled(width) + field::broadcast<P>(sums[i]);
  }
  return field::scatter<StoredPoint>(total)[0];
}

}  // namespace pairgate::curve
