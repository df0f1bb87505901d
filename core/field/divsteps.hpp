// Constant-time modular inversion: Bernstein and Yang, "Fast constant-time gcd computation and
// modular inversion" (2019).
//
// Start from δ = 1, f = p, g = a. One divstep is
//   (δ, f, g) → (1 - δ, g, (g - f)/2)          if δ > 0 and g is odd,
//               (1 + δ, f, (g + (g mod 2)·f)/2) otherwise.
// After enough steps g = 0 and f = ±1. The same linear steps, applied modulo p to (d, e) = (0, 1),
// keep f = d·a and g = e·a, so the inverse is ±d. The next 62 steps depend only on the low 62 bits
// of f and g, so they are run on single words and applied to the full numbers as one matrix.
#pragma once

#include "kernels/portable.hpp"

namespace pairgate::field {

template <class Params>
class Divsteps {
 public:
  using Kernel = kernels::Portable<Params>;
  using M = typename Kernel::M;
  using Integer = typename M::Integer;

  // 1/(a·R) mod p with the portable kernel's R, or zero if a is zero.
  static Integer inverse_over_r(const Integer& a) {
    Signed f = p;
    Signed g = kernels::repacked<64, 62, size>(a);
    Signed d{};
    Signed e{1};
    Word delta = 1;
    for (std::size_t round = 0; round < rounds; ++round) {
      const Matrix matrix = next_steps(delta, f[0], g[0]);
      apply<false>(matrix, f, g);
      apply<true>(matrix, d, e);
    }
    return times_sign_over_r(d, f[size - 1] >> 63);
  }

 private:
  using Word = kernels::Word;
  using SignedWide = __int128;

  // Theorem 11.2 of the paper bounds the steps.
  static constexpr std::size_t rounds = kernels::divide_up((49 * M::bits + 80) / 17, 62);
  // Each round grows |d| and |e| by at most p.
  static constexpr Word growth = rounds + 1;
  static constexpr std::size_t size = kernels::divide_up(M::bits + std::bit_width(growth) + 2, 62);
  static constexpr Word low_62 = (Word{1} << 62) - 1;

  // 62-bit limbs, of which the top one is signed.
  using Signed = kernels::Limbs<size>;
  static constexpr Signed p = kernels::repacked<64, 62, size>(M::p);

  // 2^62·(f', g') = (u·f + v·g, q·f + r·g), in two's complement.
  struct Matrix {
    Word u = 1, v = 0, q = 0, r = 1;
  };

  static SignedWide product(Word a, Word b) {
    return SignedWide{static_cast<std::int64_t>(a)} * static_cast<std::int64_t>(b);
  }

  static Matrix next_steps(Word& delta, Word f, Word g) {
    Matrix m;
    for (int step = 0; step < 62; ++step) {
      const Word positive = kernels::spread_bit((0 - delta) >> 63);
      const Word odd = kernels::spread_bit(g & 1);
      const Word swap = positive & odd;
      g += ((f ^ positive) - positive) & odd;
      m.q += ((m.u ^ positive) - positive) & odd;
      m.r += ((m.v ^ positive) - positive) & odd;
      // On a swap g is now g - f, so adding it to f gives the old g.
      f += g & swap;
      m.u = 2 * (m.u + (m.q & swap));
      m.v = 2 * (m.v + (m.r & swap));
      delta = (delta ^ swap) - swap + 1;
      g >>= 1;
    }
    return m;
  }

  // (x, y) = matrix·(x, y)/2^62. Modulo p, a multiple of p first makes the division exact.
  template <bool ModuloP>
  static void apply(const Matrix& m, Signed& x, Signed& y) {
    const Word x_multiple = ((m.u * x[0] + m.v * y[0]) * M::negated_inverse) & low_62;
    const Word y_multiple = ((m.q * x[0] + m.r * y[0]) * M::negated_inverse) & low_62;
    SignedWide x_sum = 0;
    SignedWide y_sum = 0;
#pragma GCC unroll 16
    for (std::size_t i = 0; i < size; ++i) {
      x_sum += product(m.u, x[i]) + product(m.v, y[i]);
      y_sum += product(m.q, x[i]) + product(m.r, y[i]);
      if constexpr (ModuloP) {
        x_sum += product(x_multiple, p[i]);
        y_sum += product(y_multiple, p[i]);
      }
      if (i > 0) {
        x[i - 1] = static_cast<Word>(x_sum) & low_62;
        y[i - 1] = static_cast<Word>(y_sum) & low_62;
      }
      x_sum >>= 62;
      y_sum >>= 62;
    }
    x[size - 1] = static_cast<Word>(x_sum);
    y[size - 1] = static_cast<Word>(y_sum);
  }

  // growth·p ± d is positive and far below p·R, so Montgomery's reduction takes it.
  static Integer times_sign_over_r(Signed d, Word negative) {
    const Word sign = kernels::spread_bit(negative) | 1;
    SignedWide sum = 0;
    for (std::size_t i = 0; i < size; ++i) {
      sum += product(sign, d[i]) + product(growth, p[i]);
      d[i] = static_cast<Word>(sum) & low_62;
      sum >>= 62;
    }
    Integer out;
    Kernel::reduce(out, kernels::repacked<62, 64, 2 * M::n>(d));
    return out;
  }
};

}  // namespace pairgate::field
