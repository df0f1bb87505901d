#pragma once

#include "kernels/cpu.hpp"
#include "support/default_curve.hpp"

namespace pairgate::fuzz {

// Every kernel that this CPU runs, the fastest last.
inline std::vector<const bls12_381::Engine*> real_engines() {
  std::vector all{&engines::portable_engine()};
#ifdef PAIRGATE_X86_64
  if (kernels::fastest_supported() >= kernels::Kernel::adx) all.push_back(&engines::adx_engine());
#endif
  if (&engines::engine() != all.back()) all.push_back(&engines::engine());
  return all;
}

template <class G>
curve::Point<G> sum_of(const curve::Point<G>& a, const curve::Point<G>& b) {
  return engines::engine().group<G>().sum(std::array{a, b});
}

// r·point, by doubling and adding. It owes nothing to the endomorphisms that the product uses.
template <class G>
curve::Point<G> times_order(const curve::Point<G>& point) {
  curve::Point<G> product = point;
  for (std::size_t bit = bls12_381::Curve::r.bit_length() - 1; bit-- > 0;) {
    product = sum_of(product, product);
    if (bls12_381::Curve::r.bit(bit)) product = sum_of(product, point);
  }
  return product;
}

// On the curve, but outside the subgroup.
template <class G>
curve::Point<G> stray_point() {
  const hash::Message message{"fuzz", {}, {}};
  return engines::engine().group<G>().hash_uncleared({&message, 1})[0];
}

template <class G>
std::vector<std::uint8_t> encoding_of(const curve::Point<G>& point,
                                      curve::Form form = curve::Form::compressed) {
  return engines::engine().group<G>().encode({&point, 1}, form)[0];
}

}  // namespace pairgate::fuzz
