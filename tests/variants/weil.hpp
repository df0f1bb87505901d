// The α and β Weil pairings: Knapp's thesis (2013), §4.2 and §7.1.1. They have more Miller loops
// than the optimal ate pairing, but all are independent, and no hard part follows them. Their
// values are other powers of the pairing, so they cannot stand in for it.
#pragma once

#include <numeric>

#include "variants/split.hpp"

namespace pairgate::pairing {

template <class G>
Affine<G> affine(const Point<G>& point) {
  return curve::to_affine<G>({&point, 1})[0];
}

// pⁱ·R in G1. A factor of p costs about as much as one of z, but with e = k/6, pᵉ is a root of
// unity.
template <class F>
Point<G1<F>> times_prime_power(Point<G1<F>> point, int i) {
  using Family = typename F::Params::Family;
  static constexpr bool is_kss = std::is_same_v<Family, curve::Kss18>;
  constexpr int e = F::Params::embedding_degree / 6;
  static constexpr curve::Formula p = [] {
    if (std::is_same_v<Family, curve::Bn>) return curve::Formula{{{{-1, 1}, {-4, 2}}}};
    return is_kss ? curve::Formula{{{{}, {-3, 1}}}, 7} : curve::Formula{{{{}, {1}}}};
  }();
  const auto& zeta = G1<F>::endomorphism();
  for (; i >= e; i -= e) point = is_kss ? -zeta(zeta(point)) : zeta(point);
  for (; i > 0; --i) point = curve::apply(p, point, zeta);
  return point;
}

// The product of so many functions, each cut into as many stretches as give every thread the same
// number. The first half are above the fraction's line, and the others below.
template <class F, class Function>
Gt<F> quotient_on(const Executor& executor, std::size_t functions, Function function) {
  const std::size_t stretches = executor.threads / std::gcd(executor.threads, functions);
  return {product_on<F>(executor, functions * stretches, [&](std::size_t piece) {
    const Fq6<F> value = function(piece / stretches, Share{piece % stretches, stretches});
    return piece / stretches < functions / 2 ? value : value.conjugate();
  })};
}

// Equation 7.2: the product over i < e of (f_{p,h,pⁱP}(Q) / f_{p,h,Q}(pⁱP))^(p^(e - 1 - i)).
// Neither point may be the identity.
template <class F>
Gt<F> beta_weil(const Affine<G1<F>>& p, const Affine<G2<F>>& q, const Executor& executor) {
  constexpr std::size_t e = F::Params::embedding_degree / 6;
  return quotient_on<F>(executor, 2 * e, [&](std::size_t function, Share share) {
    const std::size_t i = function % e;
    const auto multiple = [&](int j) {
      return affine(times_prime_power<F>(Point<G1<F>>::from(p), static_cast<int>(i) + j));
    };
    const auto image = [&](int j) { return frobenius_image<F>(q, j); };
    const Affine<G1<F>> r = i == 0 ? p : multiple(0);
    Fq6<F> value = function < e ? optimal_stretch(r, multiple, q, share).settled()
                                : optimal_stretch(q, image, r, share).settled();
    for (std::size_t j = i + 1; j < e; ++j) value = frobenius<F>(value);
    return value;
  });
}

// f_{2z+1,R}·(f_{6z+2,R}^z)^(p²), in which both come from f_{z,R} and a few lines.
template <class G, class Other, class F = typename G::Field::Prime>
Fq6<F> alpha_outer(const Affine<G>& r, const Affine<Other>& at, Share share) {
  const Stretch<G> stretch(F::Params::z, r, at, share);
  const auto joined = [](const Fq6<F>& shorter, const Fq6<F>& longer) {
    return shorter * large_frobenius<F>(to_the_seed<F>(longer));
  };
  if (!share.is_last()) {
    const Fq6<F> f = stretch.settled();
    const Fq6<F> square = cyclotomic_square<F>(f);
    return joined(square, cyclotomic_square<F>(square * f));
  }
  Point<G> t = stretch.t;
  Fq6<F> shorter = stretch.f.squared();
  multiply_at<F>(shorter, doubling_step(t), at);
  multiply_at<F>(shorter, addition_step(t, r), at);  // 2z + 1
  Fq6<F> longer = shorter * stretch.f;
  multiply_at<F>(longer, addition_step(t, affine(stretch.t)), at);  // 3z + 1
  longer.square_in_place();
  multiply_at<F>(longer, doubling_step(t), at);
  return joined(easy_part<F>(shorter), easy_part<F>(longer));
}

// f_{z,(6z+2)R}^(p²), where (6z + 2)·R = -p·R + p²·R - p³·R = ζR - (1 + ζ)·pR, and ζ multiplies by
// p².
template <class G, class Other, class Zeta, class F = typename G::Field::Prime>
Fq6<F> alpha_inner(const Point<G>& r, const Point<G>& pr, Zeta zeta, const Affine<Other>& at,
                   Share share) {
  return large_frobenius<F>(
      Stretch<G>(F::Params::z, affine(zeta(r - pr) - pr), at, share).settled());
}

// Equation 4.4, which is for BN curves. Neither point may be the identity.
template <class F>
  requires std::is_same_v<typename F::Params::Family, curve::Bn>
Gt<F> alpha_weil(const Affine<G1<F>>& p, const Affine<G2<F>>& q, const Executor& executor) {
  // In this order, each of two threads gets one of the dearer functions.
  return quotient_on<F>(executor, 4, [&](std::size_t function, Share share) {
    if (function == 0) return alpha_outer(p, q, share);
    if (function == 3) return alpha_outer(q, p, share);
    if (function == 1) {
      const auto r = Point<G1<F>>::from(p);
      return alpha_inner(r, times_prime_power<F>(r, 1), G1<F>::endomorphism(), q, share);
    }
    const auto& psi = G2<F>::endomorphism();
    const auto r = Point<G2<F>>::from(q);
    return alpha_inner(r, psi(r), [&](const auto& each) { return psi(psi(each)); }, p, share);
  });
}

}  // namespace pairgate::pairing
