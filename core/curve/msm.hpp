// Multi-scalar multiplication by Pippenger's buckets, with signed digits.
//
// Each lane works on a window of its own, so two lanes never meet in one bucket.
#pragma once

#include <vector>

#include "curve/buckets.hpp"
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
  const std::size_t last = std::size_t{1} << (width - 1);
  Buckets<G> buckets(last + 1);

  for (std::size_t i = 0; i < points.size(); ++i) {
    field::PerLane<F, SignedDigit> digits;
    for (std::size_t lane = 0; lane < F::lanes; ++lane) {
      digits[lane] = booth_digit(numbers[i], first_window + lane, width);
    }
    P term = in_every_lane<G>(points[i]);
    term.negate_if(field::gather_mask<F>([&](std::size_t lane) { return digits[lane].negative; }));
    buckets.add_vartime(term, [&](std::size_t lane) { return digits[lane].magnitude; });
  }

  // Bucket k is in k of the running sums.
  P running = buckets[last];
  P total = running;
  for (std::size_t k = last - 1; k > 0; --k) {
    running = running + buckets[k];
    total = total + running;
  }
  return total;
}

// The sum of sums[i]·2^(i·width).
template <class G>
struct Windows {
  std::vector<Point<G>> sums;
  std::size_t width;
};

// The sum of numbers[i]·points[i], for signed numbers and any points on the curve. It leaks the
// numbers. Joining the windows is one chain, which is left for a kernel without lanes.
template <class G, std::size_t N>
Windows<typename G::Stored> msm_vartime(std::span<const Point<typename G::Stored>> points,
                                        std::span<const Limbs<N>> numbers) {
  constexpr std::size_t lanes = Point<G>::Prime::lanes;
  Windows<typename G::Stored> out{{}, msm_width(points.size(), 64 * N, lanes)};
  const std::size_t count = kernels::divide_up(64 * N, out.width);
  for (std::size_t first = 0; first < count; first += lanes) {
    const auto pass = field::scatter<Point<typename G::Stored>>(
        window_sums_vartime<G, N>(points, numbers, first, out.width));
    out.sums.insert(out.sums.end(), pass.begin(), pass.end());
  }
  out.sums.resize(count);
  return out;
}

template <class G>
Point<G> joined(const Windows<typename G::Stored>& windows) {
  auto total = field::broadcast<Point<G>>(windows.sums.back());
  for (std::size_t i = windows.sums.size() - 1; i-- > 0;) {
    total = total.doubled(windows.width) + field::broadcast<Point<G>>(windows.sums[i]);
  }
  return total;
}

}  // namespace pairgate::curve
