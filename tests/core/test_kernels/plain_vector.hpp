// IfmaVector's operations on a plain array, so that the lane code is tested on any CPU.
#pragma once

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "kernels/mask.hpp"

namespace pairgate::kernels {

// The worst case of a value in a vector kernel. It depends on the formula and not on the data, so
// one run of a formula that does not throw shows that it never overflows. The spare bits are those
// above p: of an element, and of the radix.
template <std::size_t MostProducts, std::size_t SpareBits, std::size_t SpareRadixBits>
struct CheckedBound {
  double size;      // |value| is at most this many p, or for a wide value this many p²
  double products;  // how many products a wide value's limbs hold; zero for an element

  static CheckedBound reduced() { return {1, 0}; }

  static CheckedBound either(CheckedBound a, CheckedBound b) {
    return {std::max(a.size, b.size), std::max(a.products, b.products)};
  }

  static CheckedBound sum(CheckedBound a, CheckedBound b) {
    return checked({a.size + b.size, a.products + b.products});
  }

  static CheckedBound product(CheckedBound a, CheckedBound b) { return {a.size * b.size, 1}; }

  // The top limb then holds all that is above the others.
  static CheckedBound carried(CheckedBound wide) {
    return checked({wide.size, 1 + std::floor(wide.size / std::ldexp(1.0, 2 * SpareBits))});
  }

  // The reduction divides by the radix, and adds up to this many p.
  static CheckedBound after_reduction(CheckedBound wide, double added) {
    return checked({std::ldexp(wide.size, -static_cast<int>(SpareRadixBits)) + added, 0});
  }

 private:
  static CheckedBound checked(CheckedBound bound) {
    if (bound.products > MostProducts) {
      throw std::overflow_error("too many products are summed before a reduction");
    }
    if (bound.products == 0 && bound.size >= std::ldexp(1.0, SpareBits - 1)) {
      throw std::overflow_error("an element may outgrow its limbs");
    }
    return bound;
  }
};

struct PlainVector {
  static constexpr std::size_t lanes = 8;

  template <std::size_t MostProducts, std::size_t SpareBits, std::size_t SpareRadixBits = SpareBits>
  using Bound = CheckedBound<MostProducts, SpareBits, SpareRadixBits>;

  // How many IFMA instructions this thread has stood in for.
  static inline thread_local std::size_t multiplications = 0;

  Limbs<lanes> words;

  static PlainVector load(const Limbs<lanes>& row) { return {row}; }
  Limbs<lanes> store() const { return words; }
  Word lane(std::size_t i) const { return words[i]; }

  static PlainVector splat(Word word);
  PlainVector operator+(const PlainVector& b) const;
  PlainVector operator-(const PlainVector& b) const;
  PlainVector operator&(const PlainVector& b) const;
  PlainVector carry() const;
  PlainVector shifted_down(int bits) const;
  PlainVector total() const;
  Mask<lanes> is_negative() const;

  static Mask<lanes> equal(const PlainVector& a, const PlainVector& b);
  static PlainVector select(Mask<lanes> mask, const PlainVector& if_set,
                            const PlainVector& otherwise);
  static PlainVector minimum(const PlainVector& a, const PlainVector& b);
  static PlainVector subtract_if(Mask<lanes> mask, const PlainVector& a, const PlainVector& b);
  static PlainVector add_low_product(const PlainVector& sum, const PlainVector& a,
                                     const PlainVector& b);
  static PlainVector add_high_product(const PlainVector& sum, const PlainVector& a,
                                      const PlainVector& b);
};

}  // namespace pairgate::kernels
