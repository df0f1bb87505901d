// Constant-time square roots in Fp and in Fp2 = Fp[u]/(u² + 1), for p ≡ 3 mod 4.
#pragma once

#include "field/power.hpp"
#include "tower/quadratic.hpp"

namespace pairgate::tower {

template <class Field>
struct Root {
  typename Field::Prime::Mask exists;
  Field value;
};

// a^((p - 3)/4). Its square is 1/a if a is a square, and -1/a if not.
template <class F>
F inverse_root(const F& a) {
  static constexpr field::Natural exponent = (F::Params::p - 3) / 4;
  return field::power(a, exponent);
}

// A non-square z, with the root of minus its norm.
template <class Field>
struct NonSquare {
  Field z;
  typename Field::Prime norm_root;

  static NonSquare of(const Field& z) {
    if constexpr (Field::degree == 1) {
      return {z, -z * inverse_root(-z)};
    } else {
      return {z, -z.norm() * inverse_root(-z.norm())};
    }
  }
};

// RFC 9380's sqrt_ratio (§F.2.1): a root of a/b if there is one, else a root of z·a/b. b is not 0.
template <class K>
Root<field::Fp<K>> sqrt_ratio(const field::Fp<K>& a, const field::Fp<K>& b,
                              const NonSquare<field::Fp<K>>& other) {
  const auto product = a * b;
  const auto root = a * inverse_root(product);  // its square is ±a/b
  const auto exists = field::equal(root.squared() * b, a);
  return {exists, field::select(exists, root, root * other.norm_root)};
}

// The same in Fp2, by two powers in Fp. Write a/b = w/d with d in Fp. It is a square exactly when
// the norm of w is, say s². Then a root x + y·u has x² = (w0 ± s)/2d and y = w1/(2d·x).
template <class F>
Root<Quadratic<F, Negative<1>>> sqrt_ratio(const Quadratic<F, Negative<1>>& a,
                                           const Quadratic<F, Negative<1>>& b,
                                           const NonSquare<Quadratic<F, Negative<1>>>& other) {
  using Field = Quadratic<F, Negative<1>>;
  Field w = a * b.conjugate();
  const F norm = w.norm();
  F s = norm * inverse_root(norm);
  const auto exists = field::equal(s.squared(), norm);
  w.assign_if(~exists, w * other.z);
  s.assign_if(~exists, s * other.norm_root);

  F t = w.c0 + s;
  t.assign_if(t.is_zero(), w.c0 - s);
  const F radicand = t * times<2>(b.norm());
  const F r = inverse_root(radicand);
  const Field root{t * r, w.c1 * r};
  // If t/2d is not a square, this is a root of -w/d, and u times it is the one wanted.
  const auto direct = field::equal(r.squared() * radicand, F::one());
  return {exists, field::select(direct, root, Field{-root.c1, root.c0})};
}

// The value is meaningless in lanes where no root exists.
template <class Field>
Root<Field> square_root(const Field& a) {
  return sqrt_ratio(a, Field::one(), NonSquare<Field>{Field::one(), Field::Prime::one()});
}

}  // namespace pairgate::tower
