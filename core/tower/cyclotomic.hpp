// Fast squaring in the cyclotomic subgroup of Fp12, of order p⁴ - p² + 1. There, the conjugate is
// the inverse.
//
// Write an element as A + B·w + C·w² over Fp4 = Fp2[s]. Granger and Scott ("Faster squaring in the
// cyclotomic subgroup of sixth degree extensions", 2010) give its square as
//   A' = 3A² - 2Ā     B' = 3s·C² + 2B̄     C' = 3B² - 2C̄.
// B' and C' do not need A, so Karabina ("Squaring in cyclotomic subgroups", 2013) drops it during
// a run of squarings and recovers it afterwards. His g0 … g5 are the halves of A, B and C.
#pragma once

#include <vector>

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
  Fp4<F> b, c;

  static Compressed of(const Fp12<F>& a) { return {{a.c1.c0, a.c0.c2}, {a.c0.c1, a.c1.c2}}; }

  [[gnu::noinline]] Compressed squared() const {
    const Fp4<F> b2 = b.squared();
    const Fp4<F> c2 = c.squared();
    return {{triple_plus_double(Xi<F>::times_beta(c2.c1), b.c0), triple_minus_double(c2.c0, b.c1)},
            {triple_minus_double(b2.c0, c.c0), triple_plus_double(b2.c1, c.c1)}};
  }

  Fp12<F> with(const Fp2<F>& g0, const Fp2<F>& g1) const {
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
[[gnu::noinline]] Fp12<F> cyclotomic_square(const Fp12<F>& a) {
  const Fp4<F> a2 = Fp4<F>{a.c0.c0, a.c1.c1}.squared();
  return Compressed<F>::of(a).squared().with(triple_minus_double(a2.c0, a.c0.c0),
                                             triple_plus_double(a2.c1, a.c1.c1));
}

template <field::ReducesTogether F>
Fp12<F> cyclotomic_square(const Fp12<F>& a) {
  Fp12<F> out = a;
  schoolbook_cyclotomic_square<F>(out);
  return out;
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
kernels::WipedVector<Fp12<F>> decompress(const kernels::WipedVector<Compressed<F>>& elements) {
  kernels::WipedVector<Fp2<F>> numerators;
  kernels::WipedVector<Fp2<F>> denominators;
  numerators.reserve(elements.size());
  denominators.reserve(elements.size());
  for (const auto& [b, c] : elements) {
    const auto no_g2 = b.c0.is_zero();
    const Fp2<F> usual =
        Xi<F>::add_times(triple_minus_double(c.c0.squared(), b.c1), c.c1.squared());
    numerators.push_back(field::select(no_g2, times<2>(c.c0 * c.c1), usual));
    denominators.push_back(field::select(no_g2, b.c1, times<4>(b.c0)));
  }
  field::invert_all<Fp2<F>>(denominators);

  kernels::WipedVector<Fp12<F>> out;
  out.reserve(elements.size());
  for (std::size_t i = 0; i < elements.size(); ++i) {
    const auto& [b, c] = elements[i];
    const Fp2<F> g1 = numerators[i] * denominators[i];
    const Fp2<F> sum = times<2>(g1.squared()) + b.c0 * c.c1 - times<3>(b.c1 * c.c0);
    out.push_back(elements[i].with(Xi<F>::add_times(Fp2<F>::one(), sum), g1));
  }
  return out;
}

// a^exponent for a public exponent that is not zero. Squarings are compressed while its set bits
// are far enough apart to pay for a decompression each.
template <class F>
Fp12<F> cyclotomic_power(const Fp12<F>& a, const field::Natural& exponent) {
  // Where reductions overlap, compression saves less than its inversion costs.
  constexpr std::size_t paying_gap = field::ReducesTogether<F> ? SIZE_MAX : 5;
  std::vector<std::size_t> gaps;  // between set bits, from bit 0 up
  std::size_t compressed_count = 0;
  for (std::size_t bit = 0, last = 0; bit < exponent.bit_length(); ++bit) {
    if (!exponent.bit(bit)) continue;
    gaps.push_back(bit - last);
    if (bit - last >= paying_gap) compressed_count = gaps.size();
    last = bit;
  }

  kernels::WipedVector<Compressed<F>> compressed;
  compressed.reserve(compressed_count);
  Compressed<F> run = Compressed<F>::of(a);
  for (std::size_t i = 0; i < compressed_count; ++i) {
    square_repeatedly<F>(run, gaps[i]);
    run.tighten();
    compressed.push_back(run);
  }
  const kernels::WipedVector<Fp12<F>> factors = decompress<F>(compressed);

  Fp12<F> last = factors.empty() ? a : factors.back();
  Fp12<F> result = factors.empty() ? a : factors.front();
  for (std::size_t i = 1; i < factors.size(); ++i) result *= factors[i];
  for (std::size_t i = compressed_count; i < gaps.size(); ++i) {
    square_repeatedly<F>(last, gaps[i]);
    if (!field::ReducesTogether<F> && i % 2 == 1) last.tighten();
    if (i == 0) {
      result = last;
    } else {
      result *= last;
    }
  }
  return result;
}

}  // namespace pairgate::tower
