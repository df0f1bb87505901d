// Moving values between kernels.
//
// Between operations a value is stored one element at a time, in the portable kernel's form. The
// functions here take any type that is made of field elements alone, such as a point.
#pragma once

#include <bit>

#include "field/linear.hpp"
#include "kernels/portable.hpp"

namespace pairgate::field {

template <class Params>
using Stored = Fp<kernels::Portable<Params>>;

template <class F>
using StoredOf = Stored<typename F::Params>;

// Whether the kernel works on values as they are stored.
template <class F>
inline constexpr bool has_stored_form =
    std::is_same_v<typename F::Kernel::Element, typename StoredOf<F>::Kernel::Element>;

// One T for each lane of the field F.
template <class F, class T>
using PerLane = std::array<T, F::lanes>;

template <class F, class T>
using Coefficients = std::array<F, sizeof(T) / sizeof(F)>;

// A value whose lane i is item_at(i).
template <class T, class ItemAt>
T gather(ItemAt item_at) {
  using F = typename T::Prime;
  using S = StoredOf<F>;
  if constexpr (has_stored_form<F>) {
    return std::bit_cast<T>(item_at(0));
  } else {
    using Item = std::remove_cvref_t<decltype(item_at(0))>;
    PerLane<F, Coefficients<S, Item>> items;
    for (std::size_t lane = 0; lane < F::lanes; ++lane) {
      items[lane] = std::bit_cast<Coefficients<S, Item>>(item_at(lane));
    }
    Coefficients<F, T> out;
    static_assert(sizeof(Item) == out.size() * sizeof(S));
    for (std::size_t i = 0; i < out.size(); ++i) {
      typename F::Integers integers;
      for (std::size_t lane = 0; lane < F::lanes; ++lane) integers[lane] = items[lane][i].raw;
      out[i] = F::template from_integers<S::Kernel::radix_bits>(integers);
    }
    return std::bit_cast<T>(out);
  }
}

// A value with `item` in every lane.
template <class T, class Item>
T broadcast(const Item& item) {
  return gather<T>([&](std::size_t) -> const Item& { return item; });
}

template <class Item, class T>
PerLane<typename T::Prime, Item> scatter(const T& value) {
  using F = typename T::Prime;
  using S = StoredOf<F>;
  if constexpr (has_stored_form<F>) {
    return {std::bit_cast<Item>(value)};
  } else {
    static const F stored_radix = F::from_integer(S::one().raw);
    const auto coefficients = std::bit_cast<Coefficients<F, T>>(value);
    PerLane<F, Coefficients<S, Item>> items;
    static_assert(sizeof(Item) == coefficients.size() * sizeof(S));
    for (std::size_t i = 0; i < coefficients.size(); ++i) {
      const typename F::Integers integers = (coefficients[i] * stored_radix).to_integers();
      for (std::size_t lane = 0; lane < F::lanes; ++lane) items[lane][i].raw = integers[lane];
    }
    return std::bit_cast<PerLane<F, Item>>(items);
  }
}

// A mask whose lane i is bit_at(i), which is 0 or 1.
template <class F, class BitAt>
typename F::Mask gather_mask(BitAt bit_at) {
  Word bits = 0;
  for (std::size_t lane = 0; lane < F::lanes; ++lane) {
    bits |= static_cast<Word>(bit_at(lane)) << lane;
  }
  return F::Mask::from_bits(bits);
}

}  // namespace pairgate::field
