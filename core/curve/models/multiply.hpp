// Constant-time multiplication in another model of the curve.
#pragma once

#include "curve/multiply.hpp"

namespace pairgate::curve {

// scalar_at(lane)·base, for a member of the subgroup. Where the model lacks the endomorphism, the
// base's images are taken on the Weierstrass curve, and each has a table of its own.
template <class Model, class G, class ScalarAt>
Point<G> multiply_in(const Point<G>& base, ScalarAt scalar_at) {
  if constexpr (requires { Model::endomorphism(); }) {
    return multiply_member(Model::from(base), scalar_at).weierstrass();
  } else {
    using F = typename Point<G>::Prime;
    constexpr std::size_t width = G::dimension == 2 ? 5 : 4;
    const Lattice& splitter = lattice<typename F::Params, G::dimension>();
    Wiped<field::PerLane<F, std::array<Lattice::Part, G::dimension>>> parts;
    for (std::size_t lane = 0; lane < F::lanes; ++lane)
      splitter.split(parts.value[lane], scalar_at(lane));

    std::vector<Multiples<Model, width>> tables;
    for (Point<G> image = base; tables.size() < G::dimension; image = G::endomorphism()(image))
      tables.emplace_back(Model::from(image));

    Model sum = Model::identity();
    for (std::size_t window = kernels::divide_up(splitter.bits(), width); window-- > 0;) {
      for (std::size_t part = 0; part < G::dimension; ++part) {
        const auto part_at = [&](std::size_t lane) -> const auto& {
          return parts.value[lane][part];
        };
        sum = sum + tables[part].pick(part_at, window);
      }
      if (window > 0) sum = sum.doubled(width);
    }
    return sum.weierstrass();
  }
}

}  // namespace pairgate::curve
