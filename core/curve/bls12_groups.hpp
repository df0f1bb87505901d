// G1 and G2 of a BLS12 curve, over the prime field F.
//
// Each has a cheap endomorphism that acts on members of the subgroup as multiplication by `radix`,
// and radix^dimension exceeds r. That splits a scalar (Gallant, Lambert and Vanstone; Galbraith,
// Lin and Scott). It also tests membership, since it acts so on no other point: Scott, "A note on
// group membership tests for G1, G2 and GT on BLS pairing-friendly curves" (2021).
#pragma once

#include "curve/bls12_family.hpp"
#include "curve/point.hpp"
#include "field/constants.hpp"
#include "tower/fp12.hpp"

namespace pairgate::curve {

// z·p
template <class G>
Point<G> times_seed(const Point<G>& p) {
  const Point<G> product = times_public(p, G::Params::seed.magnitude);
  return G::Params::seed.negative ? -product : product;
}

template <class F>
struct G1 {
  using Params = typename F::Params;
  using Field = F;
  using Stored = G1<field::StoredOf<F>>;

  static constexpr Natural radix = Params::seed.magnitude * Params::seed.magnitude;
  static constexpr std::size_t dimension = 2;

  static Affine<G1> generator() { return field::from_hex<Affine<G1>>(Params::g1_generator); }

  template <int Factor>
  static F times_b(const F& a) {
    return times<Factor * Params::b>(a);
  }

  // (x, y) → (β·x, -y), for the cube root of unity β = -(z⁵ - 3z⁴ + 3z³ - z + 2).
  static Point<G1> endomorphism(const Point<G1>& p) {
    static const F beta = [] {
      const F magnitude = F::from_natural(Params::seed.magnitude);
      const F z = Params::seed.negative ? -magnitude : magnitude;
      const F three = times<3>(F::one());
      return z - ((z - three) * z + three) * z.squared() * z - times<2>(F::one());
    }();
    return {p.x * beta, -p.y, p.z};
  }

  static auto is_member(const Point<G1>& p) {
    return endomorphism(p).equals(times_seed(times_seed(p)));
  }

  // (1 - z)·p: Wahby and Boneh, "Fast and simple constant-time hashing to the BLS12-381 elliptic
  // curve" (2019), §5.
  static Point<G1> clear_cofactor(const Point<G1>& p) { return p - times_seed(p); }
};

template <class F>
struct G2 {
  using Params = typename F::Params;
  using Field = tower::Fp2<F>;
  using Stored = G2<field::StoredOf<F>>;

  static constexpr Natural radix = Params::seed.magnitude;
  static constexpr std::size_t dimension = 4;

  static Affine<G2> generator() { return field::from_hex<Affine<G2>>(Params::g2_generator); }

  template <int Factor>
  static Field times_b(const Field& a) {
    if constexpr (Params::twist == Twist::multiplicative) {
      return times<Factor * Params::b>(tower::Xi<F>::times_beta(a));
    } else {
      static const Field factor =
          times<Factor * Params::b>(inverse(tower::Xi<F>::times_beta(Field::one())));
      return a * factor;
    }
  }

  // ψ: untwist, Frobenius, twist. It multiplies members by p, which is z modulo r.
  static Point<G2> psi(const Point<G2>& p) {
    const auto& gamma = tower::frobenius_factors<F>();
    if constexpr (Params::twist == Twist::multiplicative) {
      return {p.x.conjugate() * gamma[1], p.y.conjugate(), p.z.conjugate() * gamma[3]};
    } else {
      return {p.x.conjugate() * gamma[2], p.y.conjugate() * gamma[3], p.z.conjugate()};
    }
  }

  static Point<G2> endomorphism(const Point<G2>& p) {
    return Params::seed.negative ? -psi(p) : psi(p);
  }

  // Sound where the two groups' cofactors are coprime, which the tests check for each curve.
  static auto is_member(const Point<G2>& p) { return psi(p).equals(times_seed(p)); }

  // (z² - z - 1)·p + (z - 1)·ψ(p) + ψ²(2p): Budroni and Pintore, "Efficient hash maps to G2 on BLS
  // curves" (2017), §4.1. On BLS12-381 it is RFC 9380's h_eff.
  static Point<G2> clear_cofactor(const Point<G2>& p) {
    const Point<G2> inner = times_seed(p) + psi(p);
    return times_seed(inner) - inner - p + psi(psi(p.doubled()));
  }
};

}  // namespace pairgate::curve
