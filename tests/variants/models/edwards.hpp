// The twisted Edwards curve θ·u² + v² = 1 + d·u²v², with d = θ·(4√3 - 7), as in Bos et al. (2013),
// §4. (X:Y:T:Z) stands for (X/Z, Y/Z), and T = XY/Z: Hisil, Wong, Carter and Dawson, "Twisted
// Edwards curves revisited" (2008). The sum holds for any two points of odd order.
#pragma once

#include "tower/square_root.hpp"
#include "variants/models/order_two.hpp"

namespace pairgate::curve {

// No prime field here has √3.
template <class G>
concept HasEdwards = HasOrderTwo<G> && (G::Field::degree > 1);

template <HasEdwards G>
struct Edwards : Extended<typename G::Field> {
  using Field = typename G::Field;
  using Prime = typename Field::Prime;

  static Edwards identity() { return {Extended<Field>::identity()}; }

  // With σ = θ√3 and κ² = 3 + 2√3, u = κ·x'/y and v = (x' - σ)/(x' + σ).
  static Edwards from(const Point<G>& p) {
    const Field shifted = p.x - times_theta(p.z);
    const Field scaled = shifted * constants().kappa;
    const Field offset = p.z * constants().sigma;
    const Field above = shifted - offset;
    const Field below = shifted + offset;
    return field::select(p.z.is_zero(), identity(),
                         Edwards{{scaled * below, p.y * above, scaled * above, p.y * below}});
  }

  Point<G> weierstrass() const {
    const Field above = (this->z + this->y) * constants().sigma;
    const Field below = (this->z - this->y) * this->x;
    return {above * this->x + times_theta(below), above * this->z * constants().kappa, below};
  }

  void negate_if(typename Prime::Mask mask) {
    this->x.assign_if(mask, -this->x);
    this->t.assign_if(mask, -this->t);
  }

  [[gnu::noinline]] friend Edwards operator+(const Edwards& p, const Edwards& q) {
    const Field a = p.x * q.x;
    const Field b = p.y * q.y;
    const Field c = p.t * q.t * constants().d;
    const Field d = p.z * q.z;
    const Field e = less_both((p.x + p.y) * (q.x + q.y), a, b);
    const Field f = d - c;
    const Field g = d + c;
    const Field h = b - times_theta(a);
    return {{e * f, g * h, e * h, f * g}};
  }

  [[gnu::noinline]] Edwards doubled(std::size_t count) const {
    Edwards p = *this;
    while (count-- > 0) {
      const Field a = p.x.squared();
      const Field b = p.y.squared();
      const Field d = times_theta(a);
      const Field e = less_both((p.x + p.y).squared(), a, b);
      const Field g = d + b;
      const Field f = g - times<2>(p.z.squared());
      const Field h = d - b;
      p.x = e * f;
      p.y = g * h;
      p.z = f * g;
      if (count == 0) p.t = e * h;  // only a sum needs it
    }
    return p;
  }

 private:
  struct Constants {
    Field sigma, kappa, d;
  };

  static const Constants& constants() {
    static const Constants derived = [] {
      const Field three = times<3>(Field::one());
      const Field root = tower::square_root(three).value;
      return Constants{times_theta(root), tower::square_root(three + root + root).value,
                       times_theta(times<4>(root) - times<7>(Field::one()))};
    }();
    return derived;
  }
};

}  // namespace pairgate::curve
