// The portable kernel, with a count of its multiplications and reductions.
#pragma once

#include "kernels/portable.hpp"

namespace pairgate::kernels {

struct Counts {
  std::size_t products = 0;  // unreduced, squares among them
  std::size_t reductions = 0;
};

// With FewestProducts, the formulas save a product wherever they can, whatever sums it costs.
template <class Params, bool FewestProducts>
struct Counting : Portable<Params> {
  using Base = Portable<Params>;
  using typename Base::Element;
  using typename Base::Wide;

  static constexpr bool fewest_products = FewestProducts;
  static inline thread_local Counts counts;

  static void multiply_wide(Wide& out, const Element& a, const Element& b) {
    ++counts.products;
    Base::multiply_wide(out, a, b);
  }

  static void reduce(Element& out, const Wide& t) {
    ++counts.reductions;
    Base::reduce(out, t);
  }

  static void multiply(Element& out, const Element& a, const Element& b) {
    Wide product;
    multiply_wide(product, a, b);
    reduce(out, product);
  }

  static void square(Element& out, const Element& a) { multiply(out, a, a); }
  static void square_wide(Wide& out, const Element& a) { multiply_wide(out, a, a); }
};

}  // namespace pairgate::kernels
