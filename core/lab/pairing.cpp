#include "lab/pairing.hpp"

#include <numeric>

#include "lab/error.hpp"
#include "lab/relation.hpp"

namespace pairgate::lab {
namespace {

bool is_classical(Kind kind) { return kind == Kind::tate || kind == Kind::weil; }

std::size_t automorphism_order(const Curve& curve) { return curve.automorphisms() == 4 ? 4 : 3; }

// Of the two with that order, the one nearer to zero, or else the positive one.
Integer root_of_unity(std::size_t order, const Integer& r) {
  Integer root = 1;
  for (Integer base = 2; !has_order(root, order, r); ++base)
    root = power_modulo(base, (r - 1) / order, r);
  const Integer one = nearest_residue(root, r);
  const Integer other = nearest_residue(inverse_modulo(root, r), r);
  if (abs(one) == abs(other)) return abs(one);
  return abs(one) < abs(other) ? one : other;
}

}  // namespace

Point Pairing::Automorphism::apply(const Curve& curve, const Point& member) const {
  if (!scales) {
    const Counts before = counts;
    const Point image = curve.times(factor, member);
    scales = {member.x.is_zero() ? curve.field().one() : image.x / member.x, image.y / member.y};
    counts = before;
  }
  return {member.x * scales->x, member.y * scales->y};
}

Pairing::Pairing(const Curve& curve, Kind kind) : curve_(curve), kind_(kind), h_{curve.r()} {
  const Integer exponent = (lab::power(curve.p(), curve.k()) - 1) / curve.r();
  removes_prime_field_ = divides(curve.p() - 1, exponent);
  removes_half_field_ =
      curve.k() % 2 == 0 && divides(2 * (lab::power(curve.p(), curve.k() / 2) - 1), exponent);
  if (kind == Kind::weil) base_ = Base::weil;
  if (is_classical(kind)) return;

  require(curve.r() > 3 && is_prime(curve.r()), not_applicable,
          "only the Tate and Weil pairings apply, since r is not a prime above 3");
  require(
      curve.k() > 1 && has_order(curve.p(), curve.k(), curve.r()), not_applicable,
      "only the Tate and Weil pairings apply, unless the degree of the modulus is the embedding "
      "degree, and is above 1");
  require(curve.r() <= curve.p() + 1 + sqrt(Integer(4 * curve.p())), not_applicable,
          "only the Tate and Weil pairings apply, since r is too large for a point over F_p");
  if (kind == Kind::ate || kind == Kind::optimal_ate) {
    choose_ate();
  } else if (kind == Kind::twisted_ate || kind == Kind::optimal_twisted_ate) {
    choose_twisted();
  } else {
    choose_with_automorphism();
  }
  power_ = modulo(power_, curve.r());
  require(power_ != 0, not_applicable, "that pairing is degenerate on this curve");
}

void Pairing::choose_ate() {
  const Integer s = nearest_residue(curve_.p(), curve_.r());
  h_ = kind_ == Kind::ate ? Integers{s, -1} : short_relation(s, curve_.r(), totient(curve_.k()));
  base_ = Base::tate_q_p;
  power_ = power_of_relation(h_, s, curve_.r());
}

void Pairing::choose_twisted() {
  const std::size_t twist = std::gcd(curve_.k(), curve_.automorphisms());
  require(twist > 1, not_applicable, "the curve has no twist whose degree divides k");
  require(twist > 2 || kind_ == Kind::twisted_ate, not_applicable,
          "the optimal twisted ate pairing needs a twist of degree 3, 4 or 6 that divides k");
  const Integer s = lab::power(nearest_residue(curve_.p(), curve_.r()), curve_.k() / twist);
  h_ = kind_ == Kind::twisted_ate ? Integers{s, -1} : short_relation(s, curve_.r(), 2);
  on_g1_.factor = modulo(s, curve_.r());
  power_ = power_of_relation(h_, s, curve_.r());
}

// Knapp's thesis (2013), theorems 3.20 to 3.22.
void Pairing::choose_with_automorphism() {
  const Integer& r = curve_.r();
  const std::size_t order = automorphism_order(curve_);
  require(curve_.automorphisms() > 2 && r % order == 1, not_applicable,
          "the curve has no automorphism of order 3 or 4 that acts on G1: a or b must be 0");
  lambda_ = root_of_unity(order, r);
  on_g1_.factor = lambda_;
  on_g2_.factor = lambda_;
  if (kind_ == Kind::optimal_weil) {
    h_ = short_relation(lambda_, r, 2);
    base_ = Base::weil;
    power_ = curve_.automorphisms() * power_of_relation(h_, lambda_, r);
    return;
  }
  require(curve_.k() % order != 0, not_applicable,
          "the automorphism's order divides k, so it adds nothing to the optimal ate pairing");
  const Integer s = modulo(curve_.p() * lambda_, r);
  h_ = short_relation(s, r, 2 * totient(curve_.k()));
  base_ = Base::tate_q_p;
  power_ = power_of_relation(h_, s, r);
  if (kind_ == Kind::automorphism_ate_full) {
    power_ *= order;
  } else {
    power_ *= order == 3 ? Integer(2 * lambda_ + 1) : Integer(2 * lambda_);
  }
}

void Pairing::check(const Point& p, const Point& q) const {
  require(curve_.contains(p), "not_on_curve", "P is not on the curve");
  require(curve_.contains(q), "not_on_curve", "Q is not on the curve");
  require(curve_.times(curve_.r(), p).is_infinite, "wrong_order", "the order of P is not r");
  // The Tate pairing's second argument is a class modulo r.
  if (kind_ == Kind::tate) return;
  require(curve_.times(curve_.r(), q).is_infinite, "wrong_order", "the order of Q is not r");
  if (kind_ == Kind::weil) return;
  require(p.is_over_prime_field(), "wrong_group",
          "this pairing needs P in G1, with its coordinates in F_p");
  require(q.frobenius() == curve_.times(nearest_residue(curve_.p(), curve_.r()), q), "wrong_group",
          "this pairing needs Q in G2, where Frobenius multiplies by p");
}

// Every vertical's value must be in the subfield of half the degree.
bool Pairing::can_eliminate_denominators(const Point& p, const Point& q) const {
  const auto is_in_half = [&](const Element& x) { return x.frobenius(curve_.k() / 2) == x; };
  return needs_exponentiation() && removes_half_field_ && is_in_half(p.x) && is_in_half(q.x);
}

Savings Pairing::savings_for(const Point& p, const Point& q, const Method& method) const {
  const bool can_eliminate = can_eliminate_denominators(p, q);
  require(
      can_eliminate || method.denominators != Denominators::eliminate, not_applicable,
      "denominators can be eliminated only before a final exponentiation, for an even embedding "
      "degree k, and where both points have x in the subfield of degree k/2");
  // With x in that subfield, each scale has its square there.
  const bool has_lines_over_prime_field = base_ == Base::tate_p_q && p.is_over_prime_field();
  return {.verticals = can_eliminate && method.denominators != Denominators::keep,
          .scales = can_eliminate || (has_lines_over_prime_field && removes_prime_field_)};
}

Element Pairing::miller_value(const Point& p, const Point& q, const Method& method) const {
  const Savings savings = savings_for(p, q, method);
  if (p.is_infinite || q.is_infinite || (kind_ == Kind::weil && p == q))
    return curve_.field().one();
  if (kind_ == Kind::automorphism_ate || kind_ == Kind::automorphism_ate_full)
    return with_automorphism(p, q, method);

  const auto function_of_p = [&] {
    MillerProduct f(curve_, method, savings, q);
    f.multiply_extended(h_, p, [&](const Point& each) { return on_g1_.apply(curve_, each); });
    return f.value();
  };
  if (base_ == Base::tate_p_q) return function_of_p();
  MillerProduct of_q(curve_, method, savings, p);
  of_q.multiply_extended(h_, q, [&](const Point& each) {
    return base_ == Base::weil ? on_g2_.apply(curve_, each) : each.frobenius();
  });
  if (base_ == Base::tate_q_p) return of_q.value();

  const Element quotient = function_of_p() / of_q.value();
  // The short form is off by a root of unity in F_p, which the power removes.
  if (kind_ == Kind::optimal_weil) return quotient.power(curve_.automorphisms());
  return curve_.r() % 2 == 1 ? -quotient : quotient;
}

// With Fⱼ = f_{pλ,h,φʲQ}(P), the full form is Π Fⱼ^(λ^-j). The short one needs F₀ and F₁ alone,
// since the others follow from F₀F₁F₂, or F₀F₂ and F₁F₃, which are powers of lines.
Element Pairing::with_automorphism(const Point& p, const Point& q, const Method& method) const {
  const Integer& r = curve_.r();
  const auto phi = [&](const Point& each) { return on_g2_.apply(curve_, each); };
  const auto function = [&](const Point& base) {
    MillerProduct f(curve_, method, savings_for(p, q, method), p);
    f.multiply_extended(h_, base, [&](const Point& each) { return phi(each.frobenius()); });
    return f.value();
  };
  const std::size_t order = automorphism_order(curve_);
  if (kind_ == Kind::automorphism_ate_full) {
    Element product = function(q);
    Point image = q;
    for (std::size_t j = 1; j < order; ++j) {
      image = phi(image);
      product = product.power(lambda_) * function(image);
    }
    return product.power(lambda_);
  }

  const Element first = function(q);
  Element pair = first.power(lambda_) * function(phi(q));
  if (order == 3) {
    // The thesis has the exponent -h(p) here, with which the map is not bilinear.
    const Integer exponent = evaluate(h_, curve_.p()) * inverse_modulo(lambda_ - 1, r);
    return pair * first * (p.y - q.y).power(nearest_residue(exponent, r));
  }
  if (removes_half_field_) return pair;
  // For an odd k, the verticals count too.
  const Integer even = (evaluate(h_, curve_.p()) + evaluate(h_, -curve_.p())) / 2;
  const Integer odd = evaluate(h_, curve_.p()) - even;
  const Integer minus_half = (r - 1) / 2;
  return pair * (p.x - q.x).power(modulo((lambda_ * even + odd) * minus_half, r)) *
         (p.x + q.x).power(modulo((lambda_ * odd + even) * minus_half, r));
}

}  // namespace pairgate::lab
