// Fast squaring in the cyclotomic subgroup of Fq6, of order q² - q + 1. There, the conjugate is
// the inverse.
//
// Write an element as A + B·w + C·w² over Fq2 = Fq[s]. Granger and Scott ("Faster squaring in the
// cyclotomic subgroup of sixth degree extensions", 2010) give its square as
//   A' = 3A² - 2Ā     B' = 3s·C² + 2B̄     C' = 3B² - 2C̄.
// B' and C' do not need A, so Karabina ("Squaring in cyclotomic subgroups", 2013) drops it during
// a run of squarings and recovers it afterwards. His g0 … g5 are the halves of A, B and C.
#pragma once

#include <vector>

#include "kernels/integer.hpp"
#include "tower/schoolbook.hpp"

namespace pairgate::tower {

// 3t - 2g and 3t + 2g.
template <class T>
T triple_minus_double(const T& t, const T& g) {
  if constexpr (field::sums_in_one_pass<T>()) {
    return linear<3, -2>(t, g);
  } else {
    return times<2>(t - g) + t;
  }
}

template <class T>
T triple_plus_double(const T& t, const T& g) {
  if constexpr (field::sums_in_one_pass<T>()) {
    return linear<3, 2>(t, g);
  } else {
    return times<2>(t + g) + t;
  }
}

template <class F>
struct Compressed {
  Fq2<F> b, c;

  static Compressed of(const Fq6<F>& a) { return {{a.c1.c0, a.c0.c2}, {a.c0.c1, a.c1.c2}}; }

  [[gnu::noinline]] Compressed squared() const {
    const Fq2<F> b2 = b.squared();
    const Fq2<F> c2 = c.squared();
    return {{triple_plus_double(Xi<F>::times_beta(c2.c1), b.c0), triple_minus_double(c2.c0, b.c1)},
            {triple_minus_double(b2.c0, c.c0), triple_plus_double(b2.c1, c.c1)}};
  }

  Fq6<F> with(const Fq<F>& g0, const Fq<F>& g1) const {
    return {{g0, c.c0, b.c1}, {b.c0, g1, c.c1}};
  }

  void tighten() {
    b.tighten();
    c.tighten();
  }
};

// Each squaring about doubles the size of an unreduced value, so a run is tightened this often.
inline constexpr std::size_t squarings_between_tightening = 8;

template <class F>
[[gnu::noinline]] Fq6<F> cyclotomic_square(const Fq6<F>& a) {
  if constexpr (field::ReducesTogether<F>) {
    Fq6<F> out = a;
    schoolbook_cyclotomic_square<F>(out);
    return out;
  } else {
    const Fq2<F> a2 = Fq2<F>{a.c0.c0, a.c1.c1}.squared();
    return Compressed<F>::of(a).squared().with(triple_minus_double(a2.c0, a.c0.c0),
                                               triple_plus_double(a2.c1, a.c1.c1));
  }
}

// Squares a whole or a compressed element `count` times.
template <class F, class T>
void square_repeatedly(T& a, std::size_t count) {
  for (std::size_t i = 1; i <= count; ++i) {
    if constexpr (std::is_same_v<T, Compressed<F>>) {
      a = a.squared();
    } else if constexpr (field::ReducesTogether<F>) {
      schoolbook_cyclotomic_square<F>(a);
    } else {
      a = cyclotomic_square<F>(a);
    }
    if (!field::ReducesTogether<F> && i % squarings_between_tightening == 0) a.tighten();
  }
}

// Karabina's Theorem 3.1, with one inversion for all the elements:
//   g1 = (ξ·g5² + 3g4² - 2g3)/4g2, or 2g4·g5/g3 where g2 = 0
//   g0 = ξ·(2g1² + g2·g5 - 3g3·g4) + 1
// Only the element 1 has g2 = g3 = 0, and for it the inverse of zero being zero is right.
template <class F>
WipedVector<Fq6<F>> decompress(const WipedVector<Compressed<F>>& elements) {
  WipedVector<Fq<F>> numerators;
  WipedVector<Fq<F>> denominators;
  numerators.reserve(elements.size());
  denominators.reserve(elements.size());
  for (const auto& [b, c] : elements) {
    const auto no_g2 = b.c0.is_zero();
    const Fq<F> g4_squared = c.c0.squared();
    // One product serves both cases.
    const Fq<F> product = field::select(no_g2, c.c0, c.c1) * c.c1;
    const Fq<F> usual = Xi<F>::add_times(triple_minus_double(g4_squared, b.c1), product);
    numerators.push_back(field::select(no_g2, times<2>(product), usual));
    denominators.push_back(field::select(no_g2, b.c1, times<4>(b.c0)));
  }
  field::invert_all<Fq<F>>(denominators);

  WipedVector<Fq6<F>> out;
  out.reserve(elements.size());
  for (std::size_t i = 0; i < elements.size(); ++i) {
    const auto& [b, c] = elements[i];
    const Fq<F> g1 = numerators[i] * denominators[i];
    const Fq<F> sum = Fq<F>::reduce(times<2>(g1.squared_wide()) + b.c0.times_wide(c.c1) -
                                    times<3>(b.c1).times_wide(c.c0));
    out.push_back(elements[i].with(Xi<F>::add_times(Fq<F>::one(), sum), g1));
  }
  return out;
}

// From the lowest digit up. Squarings are compressed while the digits are far enough apart to pay
// for a decompression each.
template <class F>
Fq6<F> power_by_sparse_digits(const Fq6<F>& a, std::span<const kernels::Digit> digits) {
  // Where reductions overlap, compression saves less than its inversion costs.
  constexpr std::size_t paying_gap = field::ReducesTogether<F> ? SIZE_MAX : 5;
  const auto gap = [&](std::size_t i) {
    return digits[i].position - (i == 0 ? 0 : digits[i - 1].position);
  };
  const std::size_t first = gap(0) == 0 ? 1 : 0;
  std::size_t end = first;  // of the compressed ones
  for (std::size_t i = first; i < digits.size(); ++i) {
    if (gap(i) >= paying_gap) end = i + 1;
  }

  WipedVector<Compressed<F>> compressed;
  compressed.reserve(end);
  Compressed<F> run = Compressed<F>::of(a);
  for (std::size_t i = first; i < end; ++i) {
    square_repeatedly<F>(run, gap(i));
    run.tighten();
    compressed.push_back(run);
  }
  const WipedVector<Fq6<F>> factors = decompress<F>(compressed);

  Fq6<F> power = a;
  Fq6<F> result = a;
  for (std::size_t i = 0; i < digits.size(); ++i) {
    if (i >= end) {
      square_repeatedly<F>(power, gap(i));
      if (!field::ReducesTogether<F> && i % 2 == 1) power.tighten();
    } else if (i >= first) {
      power = factors[i - first];
    }
    if (i == 0) {
      result = digits[i].value > 0 ? power : power.conjugate();
    } else if (digits[i].value > 0) {
      result *= power;
    } else {
      result *= power.conjugate();
    }
  }
  return result;
}

// From the highest digit down. Each is ±1, ±3, ±5 or ±7.
template <class F>
Fq6<F> power_by_windows(const Fq6<F>& a, std::span<const kernels::Digit> digits) {
  WipedVector<Fq6<F>> odd_powers(4, a);
  const Fq6<F> square = cyclotomic_square<F>(a);
  for (std::size_t i = 1; i < odd_powers.size(); ++i) odd_powers[i] = odd_powers[i - 1] * square;

  Fq6<F> result = odd_powers[digits.back().value / 2];
  for (std::size_t i = digits.size() - 1; i-- > 0;) {
    square_repeatedly<F>(result, digits[i + 1].position - digits[i].position);
    if (digits[i].value > 0) {
      result *= odd_powers[digits[i].value / 2];
    } else {
      result *= odd_powers[-digits[i].value / 2].conjugate();
    }
  }
  square_repeatedly<F>(result, digits[0].position);
  return result;
}

// a^exponent for a public exponent that is not zero.
template <class F>
Fq6<F> cyclotomic_power(const Fq6<F>& a, const field::Natural& exponent) {
  constexpr std::size_t most_sparse_digits = 10;
  const std::vector<kernels::Digit> digits = kernels::signed_digits(exponent);
  if (digits.size() <= most_sparse_digits) return power_by_sparse_digits<F>(a, digits);
  return power_by_windows<F>(a, kernels::signed_digits(exponent, 4));
}

}  // namespace pairgate::tower
