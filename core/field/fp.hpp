// The prime field, on any kernel. A value holds one element in each of the kernel's lanes.
//
// The extension fields have the same interface, so formulas are written once for all of them.
// A product can be left wide, and sums of wide products reduced once (Aranha, Karabina, Longa,
// Gebotys and López, "Faster explicit formulas for computing pairings over ordinary curves", §3).
//
// Every operation is constant-time, and takes any result of another unless its comment says
// otherwise. An operand may be the value that is assigned to. Scalar kernels keep values below p.
// Vector kernels let sums grow until a product or tighten() brings them back, so a formula must
// keep within the kernel's Bound: the tests' plain-array engines throw if one does not.
#pragma once

#include "kernels/mask.hpp"
#include "kernels/modulus.hpp"

namespace pairgate::field {

using kernels::Limbs;
using kernels::Natural;
using kernels::Word;

// A product, or a sum or difference of products, that awaits Fp::reduce(). WideFp{} is zero.
template <class K>
struct WideFp {
  using Kernel = K;
  using Wide = WideFp;
  using Prime = void;
  static constexpr std::size_t degree = 1;

  typename K::Wide raw;

  friend WideFp operator+(const WideFp& a, const WideFp& b) {
    WideFp out;
    K::add_wide(out.raw, a.raw, b.raw);
    return out;
  }

  friend WideFp operator-(const WideFp& a, const WideFp& b) {
    WideFp out;
    K::subtract_wide(out.raw, a.raw, b.raw);
    return out;
  }

  friend WideFp operator-(const WideFp& a) { return WideFp{} - a; }

  void operator+=(const WideFp& b) { K::add_wide(raw, raw, b.raw); }
  void operator-=(const WideFp& b) { K::subtract_wide(raw, raw, b.raw); }
};

template <class K>
struct Fp {
  using Kernel = K;
  using Params = typename K::Params;
  using Modulus = kernels::Modulus<Params>;
  using Prime = Fp;
  using Wide = WideFp<K>;
  using Mask = kernels::Mask<K::lanes>;
  using Integer = typename Modulus::Integer;
  using Integers = typename K::Integers;
  static constexpr std::size_t lanes = K::lanes;
  static constexpr std::size_t degree = 1;

  typename K::Element raw;  // in the kernel's own form; unset until it is assigned

  static Fp zero() { return unconverted(Integer{}); }

  static Fp one() {
    static const Fp value = unconverted(Modulus::power_of_two(K::radix_bits));
    return value;
  }

  // The element x/2^Shift for each lane's integer x, which must be below p.
  template <std::size_t Shift = 0>
  static Fp from_integers(const Integers& integers) {
    static const Fp conversion = unconverted(Modulus::power_of_two(2 * K::radix_bits - Shift));
    Fp out;
    K::load(out.raw, integers);
    out *= conversion;
    return out;
  }

  // The same integer, below p, in every lane.
  static Fp from_integer(const Integer& integer) { return from_integers(repeated(integer)); }
  // `a` must be below p.
  static Fp from_natural(const Natural& a) { return from_integer(a.limbs<Modulus::n>()); }

  // Each lane's element, below p.
  Integers to_integers() const { return K::to_integers(raw); }

  // These three look at the element modulo p, however far its form has grown.
  Mask is_zero() const { return K::is_zero(raw); }
  Mask is_odd() const { return K::is_odd(raw); }
  // Whether it is above (p - 1)/2, which is when doubling it wraps round to an odd number.
  Mask is_high() const { return (*this + *this).is_odd(); }

  // Lanes where the mask is clear keep their value.
  void assign_if(Mask mask, const Fp& a) { K::assign_if(mask, raw, a.raw); }
  // The same element, about p in size again. Scalar kernels do nothing.
  void tighten() { K::tighten(raw); }

  friend Fp operator+(const Fp& a, const Fp& b) {
    Fp out;
    K::add(out.raw, a.raw, b.raw);
    return out;
  }

  friend Fp operator-(const Fp& a, const Fp& b) {
    Fp out;
    K::subtract(out.raw, a.raw, b.raw);
    return out;
  }

  friend Fp operator-(const Fp& a) {
    static const Fp nothing = zero();
    return nothing - a;
  }

  // Here and in every product below, an operand may be a loose_sum().
  friend Fp operator*(const Fp& a, const Fp& b) {
    Fp out;
    K::multiply(out.raw, a.raw, b.raw);
    return out;
  }

  void operator+=(const Fp& b) { K::add(raw, raw, b.raw); }
  void operator-=(const Fp& b) { K::subtract(raw, raw, b.raw); }
  void operator*=(const Fp& b) { K::multiply(raw, raw, b.raw); }
  void square_in_place() { K::square(raw, raw); }

  Fp squared() const {
    Fp out;
    K::square(out.raw, raw);
    return out;
  }

  Wide times_wide(const Fp& b) const {
    Wide out;
    K::multiply_wide(out.raw, raw, b.raw);
    return out;
  }

  Wide squared_wide() const {
    Wide out;
    K::square_wide(out.raw, raw);
    return out;
  }

  // The element that `wide` stands for, about p in size.
  static Fp reduce(const Wide& wide) {
    Fp out;
    K::reduce(out.raw, wide.raw);
    return out;
  }

  // The sum without its reduction, of two values that are not loose themselves. It may be an
  // operand of a product, and nothing else.
  static Fp loose_sum(const Fp& a, const Fp& b) {
    Fp out;
    K::add_loose(out.raw, a.raw, b.raw);
    return out;
  }

 private:
  static Integers repeated(const Integer& integer) {
    Integers integers;
    integers.fill(integer);
    return integers;
  }

  // The integer, which must be below p, as the kernel's form of some element.
  static Fp unconverted(const Integer& integer) {
    Fp out;
    K::load(out.raw, repeated(integer));
    return out;
  }
};

// The T that fill(T&) writes, with no copy. GCC 12 copies a local that an inner block returns.
template <class T, class Fill>
[[gnu::always_inline]] inline T filled(Fill fill) {
  T out;
  fill(out);
  return out;
}

// Whether the kernel has whole operations on a pair of these values, as in kernels/adx_pairs.hpp.
template <class T>
concept WorksInPairs = std::is_class_v<typename T::Kernel::Pairs>;

// Whether its values have little room to grow, and are cheap to tighten.
template <class F>
concept Narrow = F::Kernel::is_narrow;

// Whether formulas should save a product wherever they can, whatever sums it costs.
template <class F>
concept FewestProducts = F::Kernel::fewest_products;

// A mask of the lanes where they are equal. Neither may be loose.
template <class T>
auto equal(const T& a, const T& b) {
  return (a - b).is_zero();
}

template <class Mask, class T>
T select(Mask mask, const T& if_set, T otherwise) {
  otherwise.assign_if(mask, if_set);
  return otherwise;
}

}  // namespace pairgate::field
