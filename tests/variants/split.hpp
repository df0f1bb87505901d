// One Miller loop on several threads: Knapp's thesis (2013), §4.1 and §7.1.2.
//
// The loop's steps are cut into stretches. Each thread reaches its first point by a multiplication,
// runs its stretch from f = 1, and then makes up the squarings of the later stretches.
#pragma once

#include <algorithm>
#include <stdexcept>

#include "pairing/final_exponentiation.hpp"
#include "variants/executor.hpp"

namespace pairgate::pairing {

// Delayed squarings come after the easy part of the final exponentiation, where they are cheaper.
enum class Squaring { at_once, delayed };

// In products in Fq.
struct StepCosts {
  std::array<double, 2> with_line;  // a doubling, and an addition
  std::array<double, 2> point_alone;
  double squaring;
};

// Where each of `count` stretches begins, and then the end, so that they cost about the same.
inline std::vector<std::size_t> balanced_cuts(std::span<const int> steps, std::size_t count,
                                              const StepCosts& costs) {
  const auto cuts_within = [&](double budget) {
    std::vector<std::size_t> cuts{0};
    // A stretch that ends here costs this much before it takes any step.
    double overhead = costs.squaring * static_cast<double>(std::ranges::count(steps, 0));
    double reaching = 0;
    double running = 0;
    double start = 0;
    for (std::size_t i = 0; i < steps.size(); ++i) {
      const std::size_t kind = steps[i] == 0 ? 0 : 1;
      if (kind == 0) overhead -= costs.squaring;
      if (i > cuts.back() && start + running + costs.with_line[kind] + overhead > budget) {
        cuts.push_back(i);
        start = reaching;
        running = 0;
      }
      running += costs.with_line[kind];
      reaching += costs.point_alone[kind];
    }
    return cuts;
  };
  double enough = costs.with_line[0] * static_cast<double>(steps.size() + 1);
  for (double too_little = 0; enough - too_little > 1;) {
    const double middle = (enough + too_little) / 2;
    (cuts_within(middle).size() <= count ? enough : too_little) = middle;
  }
  std::vector<std::size_t> cuts = cuts_within(enough);
  cuts.insert(cuts.begin(), count - cuts.size(), 0);  // spare stretches are empty
  cuts.push_back(steps.size());
  return cuts;
}

// Multiplies f by a line of G2, at a point of G1.
template <class F>
void multiply_at(Fq6<F>& f, const Line<F>& line, const Affine<G1<F>>& p) {
  Sparse<F>::of(line, p.x, -p.y).multiply(f);
}

// By a line of G1, at a point of G2. Untwisting that point gives the other twist's shape.
template <class F>
void multiply_at(Fq6<F>& f, const LineOver<F>& line, const Affine<G2<F>>& q) {
  const Fq<F> constant = times_prime(Fq<F>::one(), line.constant);
  const Fq<F> x = times_prime(q.x, line.x_factor);
  const Fq<F> y = times_prime(q.y, -line.y_factor);
  if constexpr (Sparse<F>::is_multiplicative) {
    Sparse<F, curve::Twist::divisive>{y, x, constant}.multiply(f);
  } else {
    Sparse<F, curve::Twist::multiplicative>{constant, x, y}.multiply(f);
  }
}

// Which stretch, of how many.
struct Share {
  std::size_t index;
  std::size_t count;

  bool is_last() const { return index + 1 == count; }
};

// One stretch of f_{length, base}(at), for members of the two groups other than the identity.
template <class G>
struct Stretch {
  using F = typename G::Field::Prime;

  template <class Other>
  Stretch(const kernels::Integer& length, const Affine<G>& base, const Affine<Other>& at,
          Share share, Squaring squaring = Squaring::delayed)
      : t(Point<G>::from(base)) {
    const std::vector<int> steps = steps_of(length.magnitude);
    StepCosts costs = std::is_same_v<G, G1<F>> ? StepCosts{{28, 17}, {1.5, 3}, 0}
                                               : StepCosts{{33, 26}, {6, 12}, 0};
    costs.squaring = squaring == Squaring::delayed ? 5 : 12;
    const std::vector<std::size_t> cuts = balanced_cuts(steps, share.count, costs);

    reach(std::span(steps).first(cuts[share.index]));
    for (std::size_t i = cuts[share.index]; i < cuts[share.index + 1]; ++i) {
      if (steps[i] == 0 && i > cuts[share.index]) f.square_in_place();
      multiply_at<F>(f, take_step(steps[i], t, base), at);
    }
    squarings_left = std::ranges::count(std::span(steps).subspan(cuts[share.index + 1]), 0);
    if (length.negative) {
      f = f.conjugate();
      t = -t;
    }
  }

  // Its share of the whole function, after the easy part.
  Fq6<F> settled() const {
    return tower::cyclotomic_power<F>(easy_part<F>(f), field::Natural::two_to(squarings_left));
  }

  Fq6<F> f = Fq6<F>::one();
  Point<G> t;
  std::size_t squarings_left = 0;

 private:
  void reach(std::span<const int> steps) {
    const Point<G> base = t;
    std::size_t doublings = 0;
    for (const int step : steps) {
      if (step == 0) {
        ++doublings;
      } else {
        t = t.doubled(std::exchange(doublings, 0)) + (step > 0 ? base : -base);
      }
    }
    t = t.doubled(doublings);
  }
};

// The product of piece(0) to piece(count - 1), which the threads take in turn.
template <class F, class Piece>
Fq6<F> product_on(const Executor& executor, std::size_t count, Piece piece) {
  if (executor.threads == 0) throw std::invalid_argument("an executor needs a thread");
  std::vector<Fq6<F>> products(executor.threads);
  executor.run([&](std::size_t thread) {
    products[thread] = piece(thread);
    for (std::size_t i = thread + executor.threads; i < count; i += executor.threads)
      products[thread] *= piece(i);
  });
  for (std::size_t i = 1; i < products.size(); ++i) products[0] *= products[i];
  return products[0];
}

// A stretch of the optimal ate pairing's function of `base`. The last has the closing lines.
template <class G, class Other, class Image>
Stretch<G> optimal_stretch(const Affine<G>& base, Image image, const Affine<Other>& at, Share share,
                           Squaring squaring = Squaring::delayed) {
  Stretch<G> stretch(G::Family::loop(G::Params::z), base, at, share, squaring);
  if (!share.is_last()) return stretch;
  for (const auto& line : closing_lines(stretch.t, image))
    multiply_at<typename Stretch<G>::F>(stretch.f, line, at);
  return stretch;
}

// The same value as the default pairing. Neither point may be the identity.
template <class F>
Gt<F> split_pairing(const Affine<G1<F>>& p, const Affine<G2<F>>& q, const Executor& executor,
                    Squaring squaring) {
  const auto image = [&](int i) { return frobenius_image<F>(q, i); };
  const Fq6<F> f = product_on<F>(executor, executor.threads, [&](std::size_t index) {
    Stretch stretch = optimal_stretch(q, image, p, {index, executor.threads}, squaring);
    if (squaring == Squaring::delayed) return stretch.settled();
    while (stretch.squarings_left-- > 0) stretch.f.square_in_place();
    return stretch.f;
  });
  return {hard_part<F>(squaring == Squaring::delayed ? f : easy_part<F>(f),
                       typename F::Params::Family())};
}

}  // namespace pairgate::pairing
