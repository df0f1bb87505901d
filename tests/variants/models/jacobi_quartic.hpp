// The Jacobi quartic v² = d·u⁴ + 2a·u² + 1, with a = -3θ and d = -3θ², as in Bos et al. (2013), §4.
// (X:Y:T:Z) stands for (X/Z, Y/Z), and T = X²/Z: Hisil, Wong, Carter and Dawson, "Jacobi quartic
// curves revisited" (2009). The sum holds for any two points of odd order.
#pragma once

#include "variants/models/order_two.hpp"

namespace pairgate::curve {

template <HasOrderTwo G>
struct JacobiQuartic : Extended<typename G::Field> {
  using Field = typename G::Field;
  using Prime = typename Field::Prime;

  static JacobiQuartic identity() { return {Extended<Field>::identity()}; }

  // u = x'/y and v = u²·(2x' + 3θ) - 1.
  static JacobiQuartic from(const Point<G>& p) {
    const Field shifted = p.x - times_theta(p.z);
    const Field square = shifted.squared();
    const Field yz = p.y * p.z;
    const Field below = p.y * yz;
    const JacobiQuartic image{
        {shifted * yz, square * (times<2>(shifted) - times_a(p.z)) - below, square * p.z, below}};
    return field::select(p.z.is_zero(), identity(), image);
  }

  // 2x' = (v + 1)/u² - 3θ and y = x'/u.
  Point<G> weierstrass() const {
    const Field above = this->y + this->z + times_a(this->t);
    const Field below = times<2>(this->t * this->x);
    return {above * this->x + times_theta(below), above * this->z, below};
  }

  void negate_if(typename Prime::Mask mask) { this->x.assign_if(mask, -this->x); }

  // With m = Z1Z2 - d·T1T2 and n = X1Y2 + Y1X2, X3 = nm, T3 = n², Z3 = m², and
  //   Y3 = (Y1Y2 + 2a·X1X2)(Z1Z2 + d·T1T2) + 2d·X1X2·(T1Z2 + Z1T2)
  [[gnu::noinline]] friend JacobiQuartic operator+(const JacobiQuartic& p, const JacobiQuartic& q) {
    const Field xx = p.x * q.x;
    const Field yy = p.y * q.y;
    const Field tt = p.t * q.t;
    const Field zz = p.z * q.z;
    const Field n = less_both((p.x + p.y) * (q.x + q.y), xx, yy);
    const Field cross = less_both((p.t + p.z) * (q.t + q.z), tt, zz);
    const Field d_tt = times_theta(times_a(tt));
    const Field a_xx = times_a(xx + xx);
    const Field m = zz - d_tt;
    const Field y =
        Field::reduce((yy + a_xx).times_wide(zz + d_tt) + times_theta(a_xx).times_wide(cross));
    return {{n * m, y, n.squared(), m.squared()}};
  }

  // With m = 2Z² + 2a·X² - Y² and n = 2XY, Y3 = 2Y²·(Y² - 2a·X²) - m², and the rest are as above.
  [[gnu::noinline]] JacobiQuartic doubled(std::size_t count) const {
    JacobiQuartic p = *this;
    while (count-- > 0) {
      const Field xx = p.x.squared();
      const Field yy = p.y.squared();
      const Field n = less_both((p.x + p.y).squared(), xx, yy);
      const Field rest = yy - times_a(xx + xx);
      const Field m = times<2>(p.z.squared()) - rest;
      p.x = n * m;
      p.z = m.squared();
      p.y = times<2>(yy * rest) - p.z;
      if (count == 0) p.t = n.squared();  // only a sum needs it
    }
    return p;
  }

 private:
  static Field times_a(const Field& value) { return -times<3>(times_theta(value)); }
};

}  // namespace pairgate::curve
