// The Miller loop of the optimal ate pairing on a BLS12 curve, f_{z,Q}(P): Vercauteren, "Optimal
// pairings" (2010).
#pragma once

#include <span>
#include <vector>

#include "kernels/wipe.hpp"
#include "pairing/lines.hpp"

namespace pairgate::pairing {

// Not yet a member of GT: only the final exponentiation makes it one.
template <class F>
struct MillerValue {
  using Prime = F;

  Fp12<F> value;
};

// Calls step(false) for each doubling of the loop, and step(true) for each addition.
template <class Params, class Step>
void for_each_step(Step step) {
  const field::Natural& length = Params::seed.magnitude;
  for (std::size_t bit = length.bit_length() - 1; bit-- > 0;) {
    step(false);
    if (length.bit(bit)) step(true);
  }
}

// Every line of the loop, for a second argument that is used again and again (Costello and
// Stebila, "Fixed argument pairings", 2010).
template <class F>
using Lines = std::vector<Line<F>>;

// q is a member of G2, and not the identity.
template <class F>
Lines<F> prepare_lines(const Affine<G2<F>>& q) {
  Lines<F> lines;
  Point<G2<F>> t{q.x, q.y, Fp2<F>::one()};
  for_each_step<typename F::Params>(
      [&](bool adds) { lines.push_back(adds ? addition_step<F>(t, q) : doubling_step<F>(t)); });
  return lines;
}

// q is not the identity. If p is, every line lies in a subfield, and the pairing is 1.
template <class F>
struct MillerInput {
  Affine<G1<F>> p;
  Affine<G2<F>> q;
  const Lines<field::StoredOf<F>>* lines = nullptr;  // q's, if known; the same in every lane
};

// The product of the inputs' Miller values. They share the squarings.
template <class F>
MillerValue<F> miller_loop(std::span<const MillerInput<F>> inputs) {
  struct State {
    Point<G2<F>> t;
    F minus_y;
  };
  kernels::WipedVector<State> states;
  states.reserve(inputs.size());
  for (const auto& [p, q, lines] : inputs) states.push_back({{q.x, q.y, Fp2<F>::one()}, -p.y});

  Fp12<F> f = Fp12<F>::one();
  std::size_t step = 0;
  for_each_step<typename F::Params>([&](bool adds) {
    if (!adds && step > 0) f.square_in_place();
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const auto next_line = [&] {
        // Where reductions overlap, making a line is quicker than converting a stored one.
        if (!field::ReducesTogether<F> && inputs[i].lines)
          return field::broadcast<Line<F>>((*inputs[i].lines)[step]);
        return adds ? addition_step<F>(states[i].t, inputs[i].q) : doubling_step<F>(states[i].t);
      };
      multiply_by_line<F>(f, next_line(), inputs[i].p.x, states[i].minus_y);
    }
    ++step;
  });
  // A negative seed asks for 1/f, which after the final exponentiation is the conjugate.
  return {F::Params::seed.negative ? f.conjugate() : f};
}

}  // namespace pairgate::pairing
