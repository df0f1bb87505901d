// Points of BLS12-381 for tests, made by the slow and obvious methods. G is bls12_381::G1 or G2.
#pragma once

#include "core/support/numbers.hpp"
#include "pairgate/types.hpp"
#include "support/default_curve.hpp"

namespace pairgate::test {

template <class G>
struct Points {
  using Point = curve::Point<G>;

  static Point generator();
  // By doubling and adding. The factor may be negative or zero.
  static Point times(const Point& point, const mpz_class& factor);
  static Point random_member(Seeded& random);
  // Almost never a member.
  static Point random_on_curve(Seeded& random);
  // The number of points on the curve, over r.
  static mpz_class cofactor();
  // The primes that divide the cofactor and fit in 32 bits.
  static std::vector<unsigned long> small_orders();
  static Point of_order(Seeded& random, unsigned long prime);

  static bool same(const Point& a, const Point& b);
  static Bytes encoded(const Point& point, curve::Form form = curve::Form::compressed);
  // Throws if it is not a member.
  static Point decoded(ByteView bytes);
};

bool same(const bls12_381::Gt& a, const bls12_381::Gt& b);

}  // namespace pairgate::test
