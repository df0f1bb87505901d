// The Miller loop in affine coordinates: Aranha, Barreto, Longa and Ricardini, "The realm of the
// pairings" (2013), §4. Each line is divided by P's y, so that one coefficient is 1, and a product
// with it takes ten in Fq instead of thirteen. A step's one inversion serves all the pairs.
#pragma once

#include <algorithm>

#include "pairing/miller.hpp"

namespace pairgate::pairing {

// Montgomery's trick, on the norms where those are cheap. No value may be zero.
template <class T>
void invert_nonzero(std::span<T> values) {
  if (values.empty()) return;
  if constexpr (T::degree % 2 == 0) {
    WipedVector<typename T::Base> norms;
    norms.reserve(values.size());
    for (const T& value : values) norms.push_back(value.norm());
    invert_nonzero<typename T::Base>(norms);
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] = values[i].conjugate().scaled(norms[i]);
  } else {
    WipedVector<T> products;
    products.reserve(values.size());
    products.push_back(values[0]);
    for (const T& value : values.subspan(1)) products.push_back(products.back() * value);
    T rest = inverse(products.back());
    for (std::size_t i = values.size() - 1; i > 0; --i)
      rest *= std::exchange(values[i], rest * products[i - 1]);
    values[0] = rest;
  }
}

// One pair's running point t, with 1/y and -x/y of its p.
template <class F>
struct AffineWalk {
  Affine<G2<F>> t;
  const Affine<G2<F>>* q;
  F over_y, x_factor;

  Fq<F> denominator(int step) const { return step == 0 ? t.y + t.y : t.x - q->x; }

  // Takes the step, given the inverse of its denominator, and multiplies f by its line.
  [[gnu::noinline]] void advance(int step, const Fq<F>& inverse, Fq6<F>& f) {
    const Fq<F> slope = numerator(step) * inverse;
    const Fq<F> intercept = slope * t.x - t.y;
    t.x = less_both(slope.squared(), t.x, step == 0 ? t.x : q->x);
    t.y = intercept - slope * t.x;

    const Fq<F> a = times_prime(slope, x_factor);
    const Fq<F> b = times_prime(intercept, over_y);
    const auto times_v = [](const Fq3<F>& c) { return tower::CubicRoot::times_beta(c); };
    const auto product = [](const Fq3<F>& c, const Fq<F>& low, const Fq<F>& high) {
      return Fq3<F>::reduce(c.times_linear_wide(low, high));
    };
    if constexpr (Sparse<F>::is_multiplicative) {  // b + a·w² + w³
      f = {product(f.c0, b, a) + times_v(times_v(f.c1)), product(f.c1, b, a) + times_v(f.c0)};
    } else {  // 1 + a·w + b·w³
      f = {f.c0 + times_v(product(f.c1, a, b)), f.c1 + product(f.c0, a, b)};
    }
  }

 private:
  Fq<F> numerator(int step) const {
    if (step == 0) return times<3>(t.x.squared());
    return step > 0 ? t.y - q->y : t.y + q->y;
  }
};

// After the final exponentiation, its value is miller_loop()'s. It takes no prepared lines.
template <class F>
MillerValue<F> affine_miller_loop(std::span<const MillerInput<F>> inputs) {
  WipedVector<F> over_y;
  over_y.reserve(inputs.size());
  for (const auto& input : inputs) over_y.push_back(input.p.y);
  field::invert_all<F>(over_y);  // an identity gives zero, and so lines in a subfield
  WipedVector<AffineWalk<F>> walks;
  walks.reserve(inputs.size());
  for (std::size_t i = 0; const auto& [p, q, lines] : inputs) {
    walks.push_back({q, &q, over_y[i], -p.x * over_y[i]});
    ++i;
  }

  constexpr std::size_t period = field::Narrow<F> ? 1 : 8;
  Fq6<F> f = Fq6<F>::one();
  WipedVector<Fq<F>> inverses(inputs.size());
  for (std::size_t done = 0; const int step : loop_steps<typename F::Params>()) {
    if (step == 0 && done > 0) f.square_in_place();
    for (std::size_t i = 0; i < walks.size(); ++i) inverses[i] = walks[i].denominator(step);
    invert_nonzero<Fq<F>>(inverses);
    for (std::size_t i = 0; i < walks.size(); ++i) {
      walks[i].advance(step, inverses[i], f);
      // Unlike a product, each step adds to the size of an unreduced value.
      if (done % period == 0) {
        walks[i].t.x.tighten();
        walks[i].t.y.tighten();
      }
      if ((i + 1) % period == 0 || i + 1 == walks.size()) f.tighten();
    }
    ++done;
  }
  if (has_negative_loop<typename F::Params>) f = f.conjugate();
  for (std::size_t i = 0; i < walks.size(); ++i) {
    const Point<G2<F>> t{walks[i].t.x, walks[i].t.y, Fq<F>::one()};
    for (const Line<F>& line : lines_after_loop<F>(t, inputs[i].q))
      Sparse<F>::of(line, inputs[i].p.x, -inputs[i].p.y).multiply(f);
  }
  return {f};
}

// Whichever loop is quicker. The affine one needs enough pairs to repay its inversions, and loses
// on a pair with prepared lines about what it gains on another.
template <class F>
MillerValue<F> quickest_miller_loop(std::span<const MillerInput<F>> inputs) {
  if constexpr (!field::ReducesTogether<F>) {
    constexpr std::size_t fewest_affine = Fq<F>::degree == 2 ? 14 : 4;
    const std::size_t prepared = std::count_if(
        inputs.begin(), inputs.end(), [](const auto& input) { return input.lines != nullptr; });
    if (inputs.size() >= fewest_affine + 2 * prepared) return affine_miller_loop<F>(inputs);
  }
  return miller_loop<F>(inputs);
}

}  // namespace pairgate::pairing
