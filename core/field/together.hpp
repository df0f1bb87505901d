// Independent products, written side by side. A kernel that has reduce_all() then overlaps their
// reductions, and any other takes them in turn.
#pragma once

#include <tuple>

#include "field/fp.hpp"

namespace pairgate::field {

template <class Field>
concept ReducesTogether = requires { &Field::Prime::Kernel::template reduce_all<1>; };

template <class Field>
struct Product {
  const Field& a;
  const Field& b;

  Field reduced() const { return a * b; }
  typename Field::Wide wide() const { return a.times_wide(b); }
};

template <class Field>
struct Square {
  const Field& a;

  Field reduced() const { return a.squared(); }
  typename Field::Wide wide() const { return a.squared_wide(); }
};

// A sum of wide products.
template <class Field>
struct Sum {
  const typename Field::Wide& value;

  Field reduced() const { return Field::reduce(value); }
  const typename Field::Wide& wide() const { return value; }
};

// Lists where a value of any field in the tower keeps its numbers.
template <class Pointer, class T>
[[gnu::always_inline]] inline void list_numbers(Pointer*& next, T& value) {
  if constexpr (T::degree == 1) {
    *next++ = &value.raw;
  } else {
    list_numbers(next, value.c0);
    list_numbers(next, value.c1);
    if constexpr (T::degree == 3 * T::Base::degree) list_numbers(next, value.c2);
  }
}

template <ReducesTogether Field, class... Wides>
[[gnu::always_inline]] inline void reduce_into(Field* outs, const Wides&... wides) {
  using K = typename Field::Prime::Kernel;
  constexpr std::size_t count = Field::degree * sizeof...(wides);
  std::array<typename K::Element*, count> to;
  std::array<const typename K::Wide*, count> from;
  auto* next_to = to.data();
  auto* next_from = from.data();
  ((list_numbers(next_to, *outs++), list_numbers(next_from, wides)), ...);
  K::reduce_all(to, from);
}

// Each term is a Product, a Square or a Sum.
template <class Field, template <class> class... Terms>
[[gnu::always_inline]] inline std::array<Field, sizeof...(Terms)> together(
    const Terms<Field>&... terms) {
  if constexpr (ReducesTogether<Field>) {
    return filled<std::array<Field, sizeof...(Terms)>>(
        [&](auto& out) { reduce_into(out.data(), terms.wide()...); });
  } else {
    return {terms.reduced()...};
  }
}

// The same, as the members of a T.
template <class T, class Field, template <class> class... Terms>
[[gnu::always_inline]] inline T together_as(const Terms<Field>&... terms) {
  if constexpr (ReducesTogether<Field>) {
    return std::apply([](const auto&... each) { return T{each...}; }, together(terms...));
  } else {
    return {terms.reduced()...};
  }
}

}  // namespace pairgate::field
