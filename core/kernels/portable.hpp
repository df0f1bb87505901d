// The portable kernel: one element in 64-bit limbs, in plain C++.
//
// It also defines what a kernel is. With R = 2^radix_bits, an Element holds a·R mod p and a Wide
// holds a·R² mod p. Every operation is constant-time, and `out` may be one of the operands.
// Here an Element is below p and a Wide is below p·R, except where a comment says otherwise.
#pragma once

#include "kernels/mask.hpp"
#include "kernels/modulus.hpp"

namespace pairgate::kernels {

template <class Parameters>
struct Portable {
  using Params = Parameters;
  using M = Modulus<Params>;
  static constexpr std::size_t lanes = 1;
  static constexpr std::size_t n = M::n;
  static constexpr std::size_t radix_bits = 64 * n;
  using Element = Limbs<n>;
  using Wide = Limbs<2 * n>;
  using Integers = std::array<typename M::Integer, lanes>;

  // The integers, which are below p, as they stand: no factor of R is applied.
  static void load(Element& out, const Integers& integers) { out = integers[0]; }

  // a/R, below p.
  static Integers to_integers(const Element& a) {
    Integers out;
    reduce(out[0], resized<2 * n>(a));
    return out;
  }

  static Mask<1> is_zero(const Element& a) { return Mask<1>::from_bits(is_zero_bit(a)); }
  static Mask<1> is_odd(const Element& a) { return Mask<1>::from_bits(to_integers(a)[0][0]); }

  static void assign_if(Mask<1> mask, Element& out, const Element& a) {
    assign_limbs_if(mask.bits(), out, a);
  }

  [[gnu::noinline]] static void add(Element& out, const Element& a, const Element& b) {
    Element sum;
    add_limbs(sum, a, b);
    reduce_once(sum, M::p);
    out = sum;
  }

  // Below 2p, so good only as an operand of a product.
  static void add_loose(Element& out, const Element& a, const Element& b) { add_limbs(out, a, b); }

  [[gnu::noinline]] static void subtract(Element& out, const Element& a, const Element& b) {
    Element difference;
    const Word borrow = subtract_limbs(difference, a, b);
    add_limbs(out, difference, p_if(borrow));
  }

  [[gnu::noinline]] static void add_wide(Wide& out, const Wide& a, const Wide& b) {
    add_limbs(out, a, b);
    Element high = high_half(out);
    reduce_once(high, M::p);
    set_high_half(out, high);
  }

  [[gnu::noinline]] static void subtract_wide(Wide& out, const Wide& a, const Wide& b) {
    const Word borrow = subtract_limbs(out, a, b);
    Element high = high_half(out);
    add_limbs(high, high, p_if(borrow));
    set_high_half(out, high);
  }

  // out -= a + b, where the caller knows that this is not negative as an integer.
  [[gnu::noinline]] static void remove_wide(Wide& out, const Wide& a, const Wide& b) {
    subtract_limbs(out, out, a);
    subtract_limbs(out, out, b);
  }

  [[gnu::noinline]] static void multiply_wide(Wide& out, const Element& a, const Element& b) {
    Wide t{};
#pragma GCC unroll 16
    for (std::size_t i = 0; i < n; ++i) t[i + n] = add_row(t, i, a, b[i]);
    out = t;
  }

  // t/R mod p, by Montgomery's reduction.
  [[gnu::noinline]] static void reduce(Element& out, const Wide& t) {
    Wide low = resized<2 * n>(resized<n>(t));
#pragma GCC unroll 16
    for (std::size_t i = 0; i < n; ++i) {
      low[i + n] = add_row(low, i, M::p, low[i] * M::negated_inverse);  // limbs 0 to i are zero
    }
    add(out, high_half(low), high_half(t));  // the first is at most p, the second below p
  }

  static void multiply(Element& out, const Element& a, const Element& b) {
    Wide product;
    multiply_wide(product, a, b);
    reduce(out, product);
  }

  static void square(Element& out, const Element& a) { multiply(out, a, a); }
  static void square_wide(Wide& out, const Element& a) { multiply_wide(out, a, a); }

  // Undoes the growth of repeated additions, in kernels that let values grow.
  static void tighten(Element& /*a*/) {}

 private:
  // Adds a·factor to the n limbs of t from `offset` on, and returns the carry.
  [[gnu::always_inline]] static Word add_row(Wide& t, std::size_t offset, const Element& a,
                                             Word factor) {
    Word carry = 0;
#pragma GCC unroll 16
    for (std::size_t j = 0; j < n; ++j) {
      const DoubleWord sum = DoubleWord{a[j]} * factor + t[offset + j] + carry;
      t[offset + j] = static_cast<Word>(sum);
      carry = static_cast<Word>(sum >> 64);
    }
    return carry;
  }

  static Element p_if(Word bit) {
    Element out{};
    assign_limbs_if(bit, out, M::p);
    return out;
  }

  static Element high_half(const Wide& t) {
    Element out;
    for (std::size_t i = 0; i < n; ++i) out[i] = t[n + i];
    return out;
  }

  static void set_high_half(Wide& t, const Element& high) {
    for (std::size_t i = 0; i < n; ++i) t[n + i] = high[i];
  }
};

}  // namespace pairgate::kernels
