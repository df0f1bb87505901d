// The groups whose curve has a point (θ, 0) of order 2. With x' = x - θ, such a curve is
// y² = x'·(x'² + 3θ·x' + 3θ²).
#pragma once

#include "curve/groups.hpp"

namespace pairgate::curve {

// θ is -1 on y² = x³ + 1. On BLS24's twist y² = x³ + 4ξ it is ξ³, since ξ⁸ = (1 + u)⁴ = -4.
template <class G>
concept HasOrderTwo = (G::Field::degree == 1 && G::Params::b == 1) ||
                      (G::Field::degree == 4 && G::Params::b == 4 && G::Params::xi_shift == 1 &&
                       G::Params::twist == Twist::multiplicative);

template <class Field>
Field times_theta(const Field& a) {
  if constexpr (Field::degree == 1) {
    return -a;
  } else {
    using Xi = tower::Xi<typename Field::Prime>;
    return Xi::times_beta(Xi::times_beta(Xi::times_beta(a)));
  }
}

// (X:Y:T:Z), in both of the models that need such a point. Its negative has -X.
template <class Field>
struct Extended {
  Field x, y, t, z;

  static Extended identity() { return {Field::zero(), Field::one(), Field::zero(), Field::one()}; }

  void assign_if(typename Field::Prime::Mask mask, const Extended& a) {
    x.assign_if(mask, a.x);
    y.assign_if(mask, a.y);
    t.assign_if(mask, a.t);
    z.assign_if(mask, a.z);
  }
};

}  // namespace pairgate::curve
