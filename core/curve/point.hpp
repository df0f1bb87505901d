// Points on y² = x³ + b, for a group G that gives the Field and the product with b.
//
// The formulas are complete on curves of odd order, so no input needs a branch: Renes, Costello and
// Batina, "Complete addition formulas for prime order elliptic curves" (2016), §3.2. On a curve of
// even order they can give (0:0:0), which stays so and is equal to nothing.
#pragma once

#include <span>
#include <vector>

#include "field/inverse.hpp"
#include "field/together.hpp"
#include "kernels/integer.hpp"

namespace pairgate::curve {

using field::less_both;
using field::times;

// The identity is written (0, 0), which is not on the curve.
template <class G>
struct Affine {
  using Field = typename G::Field;
  using Prime = typename Field::Prime;

  Field x, y;

  auto is_identity() const { return x.is_zero() & y.is_zero(); }
};

// (X:Y:Z) stands for (X/Z, Y/Z).
template <class G>
struct Point {
  using Group = G;
  using Field = typename G::Field;
  using Prime = typename Field::Prime;
  using Mask = typename Prime::Mask;

  Field x, y, z;

  static Point identity() { return {Field::zero(), Field::one(), Field::zero()}; }

  static Point from(const Affine<G>& a) {
    return field::select(a.is_identity(), identity(), Point{a.x, a.y, Field::one()});
  }

  Mask is_identity() const { return z.is_zero() & ~y.is_zero(); }

  Mask equals(const Point& q) const {
    const Mask undefined = (y.is_zero() & z.is_zero()) | (q.y.is_zero() & q.z.is_zero());
    return field::equal(x * q.z, q.x * z) & field::equal(y * q.z, q.y * z) & ~undefined;
  }

  void assign_if(Mask mask, const Point& q) {
    x.assign_if(mask, q.x);
    y.assign_if(mask, q.y);
    z.assign_if(mask, q.z);
  }

  void negate_if(Mask mask) { y.assign_if(mask, -y); }

  friend Point operator-(const Point& p) { return {p.x, -p.y, p.z}; }
  friend Point operator-(const Point& p, const Point& q) { return p + -q; }

  // With xy = X1·Y2 + X2·Y1, and likewise yz and xz:
  //   X3 = xy·(Y1Y2 - 3b·Z1Z2) - yz·3b·xz
  //   Y3 = (Y1Y2 + 3b·Z1Z2)(Y1Y2 - 3b·Z1Z2) + 3·X1X2·3b·xz
  //   Z3 = yz·(Y1Y2 + 3b·Z1Z2) + 3·X1X2·xy
  [[gnu::noinline]] friend Point operator+(const Point& p, const Point& q) {
    const auto [xx, yy, zz, x_and_y, y_and_z, x_and_z] = together(
        Product{p.x, q.x}, Product{p.y, q.y}, Product{p.z, q.z}, Product{p.x + p.y, q.x + q.y},
        Product{p.y + p.z, q.y + q.z}, Product{p.x + p.z, q.x + q.z});
    const Field xy = less_both(x_and_y, xx, yy);
    const Field yz = less_both(y_and_z, yy, zz);
    const Field b3_xz = G::template times_b<3>(less_both(x_and_z, xx, zz));
    const Field b3_zz = G::template times_b<3>(zz);
    const Field plus = yy + b3_zz;
    const Field minus = yy - b3_zz;
    const Field xx3 = times<3>(xx);
    return field::together_as<Point>(Sum{xy.times_wide(minus) - yz.times_wide(b3_xz)},
                                     Sum{plus.times_wide(minus) + xx3.times_wide(b3_xz)},
                                     Sum{yz.times_wide(plus) + xx3.times_wide(xy)});
  }

  // X3 = 2XY·(Y² - 9b·Z²)    Y3 = (Y² - 9b·Z²)(Y² + 3b·Z²) + 24b·Y²Z²    Z3 = 8Y³Z
  [[gnu::noinline]] Point doubled() const {
    const auto [yy, zz, xy, yz] = together(Square{y}, Square{z}, Product{x, y}, Product{y, z});
    const Field yy8 = times<8>(yy);
    const Field b3_zz = G::template times_b<3>(zz);
    const Field minus = yy - times<3>(b3_zz);
    return field::together_as<Point>(Product{times<2>(xy), minus},
                                     Sum{minus.times_wide(yy + b3_zz) + yy8.times_wide(b3_zz)},
                                     Product{yy8, yz});
  }

  // 2^count times the point.
  Point doubled(std::size_t count) const {
    // Where reductions overlap, the shorter chain of doubled() matters more than its products.
    if constexpr (!field::ReducesTogether<Field>) {
      constexpr std::size_t paying_run = 4;
      if (count >= paying_run) return doubled_in_jacobian(count);
    }
    Point p = *this;
    for (std::size_t i = 0; i < count; ++i) p = p.doubled();
    return p;
  }

 private:
  using Product = field::Product<Field>;
  using Square = field::Square<Field>;
  using Sum = field::Sum<Field>;

  // Doubling is cheaper in Jacobian coordinates, where (X, W, Z) stands for (X/Z², W/2Z³):
  //   X' = 9X⁴ - 2X·W²    W' = 6X²·(X·W² - X') - W⁴    Z' = W·Z
  // The identity is (0, W, 0) with W not zero, which the same formulas keep.
  [[gnu::noinline]] Point doubled_in_jacobian(std::size_t count) const {
    Field jx = x * z;
    Field jw = times<2>(field::select(z.is_zero(), y, y * z.squared()));
    Field jz = z;
    for (std::size_t i = 0; i < count; ++i) {
      const Field slope = times<3>(jx.squared());
      const Field ww = jw.squared();
      Field s = jx * ww;
      jz *= jw;
      jx = less_both(slope.squared(), s, s);
      s -= jx;
      jw = Field::reduce(slope.times_wide(s + s) - ww.squared_wide());
    }
    const Field z2 = times<2>(jz);
    return {jx * z2, jw, jz.squared() * z2};
  }
};

// A stored point in every lane. Its coordinates keep the stored form's factor, which spares three
// products and leaves the point as it is.
template <class G>
Point<G> in_every_lane(const Point<typename G::Stored>& point) {
  using F = typename Point<G>::Prime;
  if constexpr (F::lanes == 1) {
    return field::broadcast<Point<G>>(point);
  } else {
    using Stored = field::Coefficients<field::StoredOf<F>, Point<typename G::Stored>>;
    const auto stored = std::bit_cast<Stored>(point);
    field::Coefficients<F, Point<G>> out;
    for (std::size_t i = 0; i < out.size(); ++i) F::Kernel::load_each(out[i].raw, stored[i].raw);
    return std::bit_cast<Point<G>>(out);
  }
}

template <class G>
WipedVector<Affine<G>> to_affine(std::span<const Point<G>> points) {
  WipedVector<typename G::Field> inverses;
  inverses.reserve(points.size());
  for (const Point<G>& point : points) inverses.push_back(point.z);
  field::invert_all<typename G::Field>(inverses);

  WipedVector<Affine<G>> out;
  out.reserve(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    out.push_back({points[i].x * inverses[i], points[i].y * inverses[i]});
  }
  return out;
}

// x³ + b
template <class G>
typename G::Field y_squared_at(const typename G::Field& x) {
  static const auto b = G::template times_b<1>(G::Field::one());
  return x.squared() * x + b;
}

// factor·p, for any point on the curve. The factor is public and not zero.
template <class G>
Point<G> times_public(const Point<G>& p, const field::Natural& factor) {
  const std::vector<kernels::Digit> digits = kernels::signed_digits(factor);
  Point<G> sum = p;
  for (std::size_t i = digits.size() - 1; i-- > 0;) {
    sum = sum.doubled(digits[i + 1].position - digits[i].position) + (digits[i].value > 0 ? p : -p);
  }
  return sum.doubled(digits[0].position);
}

}  // namespace pairgate::curve
