#pragma once

#include "lab/miller.hpp"

namespace pairgate::lab {

// The pairing that another is a power of. The Tate pairings are reduced.
enum class Base { tate_p_q, tate_q_p, weil };
template <>
inline constexpr auto names<Base> =
    std::to_array<std::string_view>({"tate(P, Q)", "tate(Q, P)", "weil(P, Q)"});

// One kind of pairing on one curve, up to its final exponentiation. See docs/reference/lab.md.
// The curve must outlive it, and threads may not share it.
class Pairing {
 public:
  // Throws Error if that kind does not apply to the curve.
  Pairing(const Curve& curve, Kind kind);

  Kind kind() const { return kind_; }
  bool needs_exponentiation() const { return base_ != Base::weil; }
  // With the exponent (p^k - 1)/r, this is base() to the power(), which is prime to r.
  Base base() const { return base_; }
  const Integer& power() const { return power_; }
  // The lengths of its Miller loops, with their signs.
  const Integers& relation() const { return h_; }

  // Throws Error unless the points are in this pairing's groups.
  void check(const Point& p, const Point& q) const;
  bool can_eliminate_denominators(const Point& p, const Point& q) const;
  // For points that have passed check(). Throws Error if the method does not apply.
  Element miller_value(const Point& p, const Point& q, const Method& method = {}) const;

 private:
  // An automorphism of the curve that multiplies one group by a known root of unity.
  struct Automorphism {
    Integer factor;
    mutable std::optional<Point> scales;  // of x and y, from the first point that it is given

    Point apply(const Curve& curve, const Point& member) const;
  };

  void choose_ate();
  void choose_twisted();
  void choose_with_automorphism();
  Savings savings_for(const Point& p, const Point& q, const Method& method) const;
  Element with_automorphism(const Point& p, const Point& q, const Method& method) const;

  const Curve& curve_;
  Kind kind_;
  Base base_ = Base::tate_p_q;
  Integer power_ = 1;
  Integers h_;
  Integer lambda_;  // a root of unity modulo r, of order 3 or 4
  Automorphism on_g1_, on_g2_;
  // Whether the final exponentiation removes each of these subfields.
  bool removes_prime_field_ = false;
  bool removes_half_field_ = false;
};

}  // namespace pairgate::lab
