// The tower for embedding degree 12, over a prime field F whose Params give the two constants:
//
//   Fp2 = F[u]/(u² + minus_u_squared)    ξ = xi_shift + u
//   Fp6 = Fp2[v]/(v³ - ξ)
//   Fp12 = Fp6[w]/(w² - v)
#pragma once

#include "field/power.hpp"
#include "tower/cubic.hpp"
#include "tower/quadratic.hpp"

namespace pairgate::tower {

template <class F>
using Xi = ShiftedRoot<F::Params::xi_shift>;

template <class F>
using Fp2 = Quadratic<F, Negative<F::Params::minus_u_squared>>;

// The subfield Fp2[s]/(s² - ξ), with s = w³.
template <class F>
using Fp4 = Quadratic<Fp2<F>, Xi<F>>;

template <class F>
using Fp6 = Cubic<Fp2<F>, Xi<F>>;

template <class F>
using Fp12 = Quadratic<Fp6<F>, CubicRoot>;

// γⁱ for i below 6, where γ = w^(p - 1) = ξ^((p - 1)/6).
template <class F>
const std::array<Fp2<F>, 6>& frobenius_factors() {
  static const std::array<Fp2<F>, 6> factors = [] {
    std::array<Fp2<F>, 6> powers;
    powers[0] = Fp2<F>::one();
    powers[1] = field::power(Xi<F>::times_beta(powers[0]), (F::Params::p - 1) / 6);
    for (std::size_t i = 2; i < powers.size(); ++i) powers[i] = powers[i - 1] * powers[1];
    return powers;
  }();
  return factors;
}

// a^p: the coefficient of wⁱ is conjugated and multiplied by γⁱ.
template <class F>
Fp12<F> frobenius(const Fp12<F>& a) {
  const auto& gamma = frobenius_factors<F>();
  return {{a.c0.c0.conjugate(), a.c0.c1.conjugate() * gamma[2], a.c0.c2.conjugate() * gamma[4]},
          {a.c1.c0.conjugate() * gamma[1], a.c1.c1.conjugate() * gamma[3],
           a.c1.c2.conjugate() * gamma[5]}};
}

}  // namespace pairgate::tower
