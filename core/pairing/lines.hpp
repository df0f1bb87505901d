// The lines of Miller's algorithm, in homogeneous coordinates on the twist: Aranha, Karabina,
// Longa, Gebotys and López, "Faster explicit formulas for computing pairings over ordinary curves"
// (2011), §4. Factors from a subfield are dropped, since the final exponentiation removes them.
#pragma once

#include "curve/bls12_groups.hpp"
#include "tower/schoolbook.hpp"

namespace pairgate::pairing {

using curve::Affine;
using curve::G1;
using curve::G2;
using curve::Point;
using field::less_both;
using field::times;
using tower::Fp12;
using tower::Fp2;
using tower::Fp6;

// Its value at (x, y) in G1 is made of constant, x_factor·x and -y_factor·y.
template <class F>
struct Line {
  using Prime = F;

  Fp2<F> constant, x_factor, y_factor;
};

// Doubles t, and returns its tangent. With B = Y², E = 3b·Z² and H = 2YZ:
//   X' = 2XY·(B - 3E)    Y' = (B + 3E)² - 12E²    Z' = 4B·H    line = (E - B, 3X², H)
template <class F>
[[gnu::noinline]] Line<F> doubling_step(Point<G2<F>>& t) {
  using Product = field::Product<Fp2<F>>;
  using Square = field::Square<Fp2<F>>;
  const auto [xx, b, zz, x_and_y, y_and_z] =
      together(Square{t.x}, Square{t.y}, Square{t.z}, Square{t.x + t.y}, Square{t.y + t.z});
  const Fp2<F> e = G2<F>::template times_b<3>(zz);
  const Fp2<F> e2 = times<2>(e);
  const Fp2<F> e3 = e2 + e;
  const Fp2<F> h = less_both(y_and_z, b, zz);
  t = field::together_as<Point<G2<F>>>(
      Product{less_both(x_and_y, xx, b), b - e3},
      field::Sum<Fp2<F>>{(b + e3).squared_wide() - times<3>(e2.squared_wide())},
      Product{times<4>(b), h});
  return {e - b, times<3>(xx), h};
}

// Adds q to t, and returns the line through them. With θ = Y - y·Z, λ = X - x·Z, G = X·λ² and
// H = λ³ + Z·θ² - 2G:
//   X' = λ·H    Y' = θ·(G - H) - Y·λ³    Z' = Z·λ³    line = (λ·y - θ·x, θ, λ)
// It needs t ≠ ±q, which holds throughout the loop for a q of order r.
template <class F>
[[gnu::noinline]] Line<F> addition_step(Point<G2<F>>& t, const Affine<G2<F>>& q) {
  const Fp2<F> theta = t.y - q.y * t.z;
  const Fp2<F> lambda = t.x - q.x * t.z;
  const Fp2<F> lambda2 = lambda.squared();
  const Fp2<F> lambda3 = lambda2 * lambda;
  const Fp2<F> g = t.x * lambda2;
  const Fp2<F> h = lambda3 + t.z * theta.squared() - times<2>(g);
  t = {lambda * h, Fp2<F>::reduce(theta.times_wide(g - h) - t.y.times_wide(lambda3)),
       t.z * lambda3};
  return {Fp2<F>::reduce(lambda.times_wide(q.y) - theta.times_wide(q.x)), theta, lambda};
}

// Multiplies f by the line's value at (x, -minus_y). Only three of that value's six coefficients
// are not zero, so the product takes 13 products in Fp2 instead of 18.
template <class F>
[[gnu::noinline]] void multiply_by_line(Fp12<F>& f, const Line<F>& line, const F& x,
                                        const F& minus_y) {
  const Fp2<F> x_term = line.x_factor.scaled(x);
  const Fp2<F> y_term = line.y_factor.scaled(minus_y);
  const auto karatsuba = [](const auto& low, const auto& high, const auto& both) {
    return Fp12<F>{Fp6<F>::reduce(tower::CubicRoot::add_times(low, high)),
                   Fp6<F>::reduce(less_both(both, low, high))};
  };
  constexpr bool is_multiplicative = F::Params::twist == curve::Twist::multiplicative;
  if constexpr (field::ReducesTogether<F> && is_multiplicative) {
    tower::schoolbook_sparse<F>(f, line.constant, x_term, y_term);
  } else if constexpr (is_multiplicative) {
    // (constant + x_term·v) + (y_term·v)·w
    f = karatsuba(f.c0.times_linear_wide(line.constant, x_term), f.c1.shifted_wide(y_term),
                  (f.c0 + f.c1).times_linear_wide(line.constant, x_term + y_term));
  } else {
    // y_term + (x_term + constant·v)·w
    f = karatsuba(f.c0.scaled_wide(y_term), f.c1.times_linear_wide(x_term, line.constant),
                  (f.c0 + f.c1).times_linear_wide(x_term + y_term, line.constant));
  }
}

}  // namespace pairgate::pairing
