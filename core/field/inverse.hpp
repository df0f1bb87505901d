// Inversion in constant time. The inverse of zero is zero.
#pragma once

#include <span>

#include "base/wipe.hpp"
#include "field/divsteps.hpp"
#include "field/stored.hpp"

namespace pairgate::field {

// Montgomery's trick: one inversion for all the values. A zero does not disturb the others.
template <class F>
void invert_all(std::span<F> values) {
  if (values.empty()) return;
  const auto not_zero = [](const F& value) { return select(value.is_zero(), F::one(), value); };
  WipedVector<F> products;  // of the first value, the first two, and so on
  products.reserve(values.size());
  products.push_back(not_zero(values[0]));
  for (const F& value : values.subspan(1)) products.push_back(products.back() * not_zero(value));
  F rest = inverse(products.back());
  for (std::size_t i = values.size(); i-- > 0;) {
    const auto zero = values[i].is_zero();
    const F factor = select(zero, F::one(), values[i]);
    values[i].assign_if(~zero, i == 0 ? rest : rest * products[i - 1]);
    values[i].tighten();
    if (i > 0) rest *= factor;
  }
}

template <class K>
Fp<K> inverse(const Fp<K>& a) {
  using F = Fp<K>;
  if constexpr (has_stored_form<F>) {
    // The limbs hold a·R, so the divsteps give 1/(a·R²), and a product with R⁴ gives R/a.
    static const F r4{F::Modulus::power_of_two(4 * K::radix_bits)};
    return F{Divsteps<typename F::Params>::inverse_over_r(a.raw)} * r4;
  } else {
    auto items = scatter<StoredOf<F>>(a);
    invert_all<StoredOf<F>>(items);
    return gather<F>([&](std::size_t lane) { return items[lane]; });
  }
}

}  // namespace pairgate::field
