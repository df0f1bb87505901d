// Sums of points, sorted into buckets. Each lane has buckets of its own.
#pragma once

#include <vector>

#include "curve/point.hpp"

namespace pairgate::curve {

template <class G>
class Buckets {
 public:
  using P = Point<G>;
  using F = typename P::Prime;

  // Bucket 0 is for terms that do not count, and holds nothing of use.
  explicit Buckets(std::size_t count) : sums_(count, P::identity()), used_(count) {}

  P& operator[](std::size_t i) { return sums_[i]; }

  // Each lane of the term goes to the bucket place_at(lane).
  template <class PlaceAt>
  void add_vartime(const P& term, PlaceAt place_at) {
    if constexpr (F::lanes == 1) {
      const std::size_t at = place_at(0);
      if (at != 0) sums_[at] = used_[at] ? sums_[at] + term : term;
      used_[at] = true;
    } else {
      P held = sums_[place_at(0)];
      for (std::size_t lane = 1; lane < F::lanes; ++lane) {
        held.assign_if(F::Mask::only(lane), sums_[place_at(lane)]);
      }
      const P sum = held + term;
      for (std::size_t lane = 0; lane < F::lanes; ++lane) {
        sums_[place_at(lane)].assign_if(F::Mask::only(lane), sum);
      }
    }
  }

 private:
  std::vector<P> sums_;
  std::vector<bool> used_;
};

}  // namespace pairgate::curve
