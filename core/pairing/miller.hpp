// The Miller loop of the optimal ate pairing: Vercauteren, "Optimal pairings" (2010). It is
// f_{s,Q}(P) for the family's loop s, times the closing lines.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "base/wipe.hpp"
#include "pairing/lines.hpp"

namespace pairgate::pairing {

// Not yet a member of GT: only the final exponentiation makes it one.
template <class F>
struct MillerValue {
  using Prime = F;

  Fq6<F> value;
};

// For each step of a Miller loop of this length: 0 to double, or ±1 to add ±q.
inline std::vector<int> steps_of(const field::Natural& length) {
  const std::vector<kernels::Digit> digits = kernels::signed_digits(length);
  std::vector<int> steps;
  for (std::size_t i = digits.size() - 1; i-- > 0;) {
    steps.resize(steps.size() + digits[i + 1].position - digits[i].position);
    steps.push_back(digits[i].value > 0 ? 1 : -1);
  }
  steps.resize(steps.size() + digits[0].position);
  return steps;
}

template <class Params>
std::span<const int> loop_steps() {
  // Never destroyed, so that it stays usable while the program exits.
  static const auto& steps = *new auto(steps_of(Params::Family::loop(Params::z).magnitude));
  return steps;
}

template <class G>
Affine<G> negated(const Affine<G>& a) {
  return {a.x, -a.y};
}

template <class G>
LineOver<typename G::Field> take_step(int step, Point<G>& t, const Affine<G>& q) {
  if (step == 0) return doubling_step(t);
  return addition_step(t, step > 0 ? q : negated(q));
}

template <class Params>
inline constexpr bool has_negative_loop = Params::Family::loop(Params::z).negative;

// From t = s·R, where image(i) is pⁱ·R. Knapp's thesis (2013), table 7.3.
template <class G, class Image>
auto closing_lines(Point<G> t, Image image) {
  if constexpr (std::is_same_v<typename G::Family, curve::Bn>) {
    return std::array{addition_step(t, image(1)), chord(t, negated(image(2)))};
  } else if constexpr (std::is_same_v<typename G::Family, curve::Kss18>) {
    // The chord of s·R and 3p·R also passes through -p⁴·R.
    const Affine<G> first = image(1);
    Point<G> triple{first.x, first.y, G::Field::one()};
    return std::array{doubling_step(triple), chord(triple, first), chord(t, negated(image(4)))};
  } else {
    return std::array<LineOver<typename G::Field>, 0>{};
  }
}

// pⁱ·q
template <class F>
Affine<G2<F>> frobenius_image(Affine<G2<F>> q, int i) {
  while (i-- > 0) q = G2<F>::endomorphism()(q);
  return q;
}

// The same in G2, from t = |s|·q.
template <class F>
auto lines_after_loop(const Point<G2<F>>& t, const Affine<G2<F>>& q) {
  return closing_lines(has_negative_loop<typename F::Params> ? -t : t,
                       [&](int i) { return frobenius_image<F>(q, i); });
}

// Twice the square, in eleven products of Fq instead of twelve: Chung and Hasan's third formula,
// over Fq2. The final exponentiation removes the factor.
template <class F>
Fq6<F> doubled_square(const Fq6<F>& f) {
  using Fq2 = tower::Fq2<F>;
  const Fq2 a{f.c0.c0, f.c1.c1};
  const Fq2 b{f.c1.c0, f.c0.c2};
  const Fq2 c{f.c0.c1, f.c1.c2};
  const auto aa = times<2>(a.squared_wide());
  const auto cc = times<2>(c.squared_wide());
  const auto bc = times<4>(b).times_wide(c);
  const auto plus = (a + c + b).squared_wide();
  const auto minus = (a + c - b).squared_wide();
  const Fq2 low = Fq2::reduce(tower::QuadraticRoot::add_times(aa, bc));
  const Fq2 middle = Fq2::reduce(tower::QuadraticRoot::add_times(plus - minus - bc, cc));
  const Fq2 high = Fq2::reduce(plus + minus - aa - cc);
  return {{low.c0, high.c0, middle.c1}, {middle.c0, low.c1, high.c1}};
}

// Every line of the loop, for a second argument that is used again and again (Costello and
// Stebila, "Fixed argument pairings", 2010).
template <class F>
using Lines = std::vector<Line<F>>;

// q is a member of G2, and not the identity.
template <class F>
Lines<F> prepare_lines(const Affine<G2<F>>& q) {
  Lines<F> lines;
  Point<G2<F>> t{q.x, q.y, Fq<F>::one()};
  for (const int step : loop_steps<typename F::Params>()) lines.push_back(take_step(step, t, q));
  for (const Line<F>& line : lines_after_loop<F>(t, q)) lines.push_back(line);
  return lines;
}

// q is not the identity. If p is, every line lies in a subfield, and the pairing is 1.
template <class F>
struct MillerInput {
  Affine<G1<F>> p;
  Affine<G2<F>> q;
  const Lines<field::StoredOf<F>>* lines = nullptr;  // q's, if known; the same in every lane
};

// Where reductions overlap, making a line is quicker than converting a stored one.
template <class F>
const Lines<field::StoredOf<F>>* usable_lines(const MillerInput<F>& input) {
  return field::ReducesTogether<F> ? nullptr : input.lines;
}

template <class F>
void square_miller_value(Fq6<F>& f) {
  if constexpr (field::FewestProducts<F>) {
    f = doubled_square<F>(f);
  } else {
    f.square_in_place();
  }
}

// The product of the inputs' Miller values. They share the squarings.
template <class F>
MillerValue<F> miller_loop(std::span<const MillerInput<F>> inputs) {
  struct State {
    Point<G2<F>> t;
    F minus_y;
  };
  WipedVector<State> states;
  states.reserve(inputs.size());
  for (const auto& [p, q, lines] : inputs) states.push_back({{q.x, q.y, Fq<F>::one()}, -p.y});

  Fq6<F> f = Fq6<F>::one();
  bool is_one = true;
  const auto multiply = [&](std::size_t i, const Line<F>& line) {
    const auto value = Sparse<F>::of(line, inputs[i].p.x, states[i].minus_y);
    if (std::exchange(is_one, false)) {
      f = value.whole();
    } else {
      value.multiply(f);
    }
  };
  const auto known = [&](std::size_t i) { return usable_lines(inputs[i]); };

  const std::span<const int> steps = loop_steps<typename F::Params>();
  for (std::size_t step = 0; step < steps.size(); ++step) {
    if (steps[step] == 0 && !is_one) square_miller_value<F>(f);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      multiply(i, known(i) ? field::broadcast<Line<F>>((*known(i))[step])
                           : take_step(steps[step], states[i].t, inputs[i].q));
    }
  }
  // A negative loop asks for 1/f, which after the final exponentiation is the conjugate.
  if (has_negative_loop<typename F::Params>) f = f.conjugate();
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (known(i)) {
      for (const auto& line : std::span(*known(i)).subspan(steps.size()))
        multiply(i, field::broadcast<Line<F>>(line));
    } else {
      for (const Line<F>& line : lines_after_loop<F>(states[i].t, inputs[i].q)) multiply(i, line);
    }
  }
  return {f};
}

}  // namespace pairgate::pairing
