// GT, the subgroup of order r in Fp12, and the final exponentiation that leads into it.
#pragma once

#include "curve/multiply.hpp"
#include "pairing/miller.hpp"
#include "tower/cyclotomic.hpp"

namespace pairgate::pairing {

template <class F>
struct Gt {
  using Prime = F;

  Fp12<F> value;

  auto is_one() const { return field::equal(value, Fp12<F>::one()); }
  Gt inverse() const { return {value.conjugate()}; }
};

// a^z, in the cyclotomic subgroup.
template <class F>
Fp12<F> to_the_seed(const Fp12<F>& a) {
  const Fp12<F> power = tower::cyclotomic_power<F>(a, F::Params::seed.magnitude);
  return F::Params::seed.negative ? power.conjugate() : power;
}

// Raises to 3·(p¹² - 1)/r, so the pairing is the cube of the textbook one. Lattice reduction finds
// that multiple of the hard part (Fuentes-Castañeda, Knapp and Rodríguez-Henríquez, "Faster hashing
// to G2", 2011), and the chain is from Knapp's thesis (2013), §7.2.3:
//   3·(p⁴ - p² + 1)/r = λ0 + λ1·p + λ2·p² + λ3·p³
//   λ0 = z⁵ - 2z⁴ + 2z² - z + 3    λ1 = z⁴ - 2z³ + 2z - 1    λ2 = z³ - 2z² + z    λ3 = z² - 2z + 1
template <class F>
Gt<F> final_exponentiation(const MillerValue<F>& miller) {
  using tower::cyclotomic_square;
  using tower::frobenius;
  // The easy part, (p⁶ - 1)(p² + 1).
  const Fp12<F> unitary = miller.value.conjugate() * inverse(miller.value);
  const Fp12<F> f = frobenius<F>(frobenius<F>(unitary)) * unitary;

  const Fp12<F> fz = to_the_seed<F>(f);
  const Fp12<F> t1 = fz * cyclotomic_square<F>(f).conjugate();       // z - 2
  const Fp12<F> t2 = to_the_seed<F>(t1);                             // z² - 2z
  const Fp12<F> t3 = to_the_seed<F>(t2);                             // z³ - 2z²
  const Fp12<F> t4 = to_the_seed<F>(t3) * cyclotomic_square<F>(fz);  // z⁴ - 2z³ + 2z
  const Fp12<F> t5 = to_the_seed<F>(t4);                             // z⁵ - 2z⁴ + 2z²

  Fp12<F> result = t2 * f;
  result = frobenius<F>(result) * (t3 * fz);
  result = frobenius<F>(result) * (t4 * f.conjugate());
  return {frobenius<F>(result) * (t5 * t1.conjugate() * f)};
}

// GT in the additive notation of curve::multiply_member. Frobenius acts on it as ψ does on G2.
template <class F>
struct AdditiveGt {
  using Prime = F;
  using Params = typename F::Params;
  using Group = AdditiveGt;
  static constexpr field::Natural radix = G2<F>::radix;
  static constexpr std::size_t dimension = G2<F>::dimension;

  Fp12<F> value;

  static AdditiveGt identity() { return {Fp12<F>::one()}; }

  static AdditiveGt endomorphism(const AdditiveGt& a) {
    const Fp12<F> image = tower::frobenius<F>(a.value);
    return {Params::seed.negative ? image.conjugate() : image};
  }

  void assign_if(typename F::Mask mask, const AdditiveGt& a) { value.assign_if(mask, a.value); }
  void negate_if(typename F::Mask mask) { value.c1.assign_if(mask, -value.c1); }

  friend AdditiveGt operator+(const AdditiveGt& a, const AdditiveGt& b) {
    return {a.value * b.value};
  }

  AdditiveGt doubled(std::size_t count) const {
    AdditiveGt out = *this;
    tower::square_repeatedly<F>(out.value, count);
    return out;
  }
};

// base^exponent_at(lane), in constant time.
template <class F, class ExponentAt>
Gt<F> gt_power(const Gt<F>& base, ExponentAt exponent_at) {
  return {curve::multiply_member(AdditiveGt<F>{base.value}, exponent_at).value};
}

}  // namespace pairgate::pairing
