// Constant-time multiplication by fixed signed windows, with a multiplier for each lane.
//
// T is a group element in additive notation: a Point, or an element of GT in that guise.
#pragma once

#include "base/wipe.hpp"
#include "curve/groups.hpp"
#include "curve/scalar.hpp"
#include "field/stored.hpp"

namespace pairgate::curve {

// The multiples of an element by every Booth digit of one width.
template <class T, std::size_t Width>
class Multiples {
 public:
  using F = typename T::Prime;

  explicit Multiples(const T& base) : table_((1 << (Width - 1)) + 1) {
    table_[0] = T::identity();
    table_[1] = base;
    for (std::size_t i = 2; i < table_.size(); ++i) {
      table_[i] = i % 2 == 0 ? table_[i / 2].doubled(1) : table_[i - 1] + base;
    }
  }

  // The multiple by digit `window` of each lane's number. It reads the whole table.
  template <class NumberAt>
  T pick(NumberAt number_at, std::size_t window) const {
    field::PerLane<F, SignedDigit> digits;
    for (std::size_t lane = 0; lane < F::lanes; ++lane) {
      digits[lane] = booth_digit(number_at(lane), window, Width);
    }
    T out = table_[0];
    for (std::size_t i = 1; i < table_.size(); ++i) {
      const auto is_i = [&](std::size_t lane) {
        return kernels::is_zero_bit(digits[lane].magnitude ^ i);
      };
      out.assign_if(field::gather_mask<F>(is_i), table_[i]);
    }
    out.negate_if(field::gather_mask<F>([&](std::size_t lane) { return digits[lane].negative; }));
    wipe(digits.data(), sizeof digits);
    return out;
  }

 private:
  WipedVector<T> table_;
};

// scalar_at(lane)·base, for a member of the order-r subgroup only. The scalar's parts
// share their doublings, and one table: the endomorphism is applied by Horner's rule.
template <class T, class ScalarAt>
T multiply_member(const T& base, ScalarAt scalar_at) {
  using G = typename T::Group;
  using F = typename T::Prime;
  constexpr std::size_t width = 5;

  const Lattice& splitter = lattice<typename F::Params, G::dimension>();
  Wiped<field::PerLane<F, std::array<Lattice::Part, G::dimension>>> parts;
  for (std::size_t lane = 0; lane < F::lanes; ++lane) {
    if constexpr (F::lanes > 1) {
      if (lane > 0 && &scalar_at(lane) == &scalar_at(lane - 1)) {
        parts.value[lane] = parts.value[lane - 1];
        continue;
      }
    }
    splitter.split(parts.value[lane], scalar_at(lane));
  }

  const Multiples<T, width> multiples(base);
  const auto column = [&](std::size_t window) {
    std::size_t part = G::dimension - 1;
    const auto part_at = [&](std::size_t lane) -> const auto& { return parts.value[lane][part]; };
    T sum = multiples.pick(part_at, window);
    while (part-- > 0) sum = G::endomorphism()(sum) + multiples.pick(part_at, window);
    return sum;
  };

  std::size_t window = kernels::divide_up(splitter.bits(), width) - 1;
  T sum = column(window);
  while (window-- > 0) sum = sum.doubled(width) + column(window);
  return sum;
}

// weight_at(lane)·base, for any point on the curve.
template <class T, class WeightAt>
T multiply_by_weight(const T& base, WeightAt weight_at) {
  constexpr std::size_t width = 4;
  const Multiples<T, width> multiples(base);
  std::size_t window = 64 / width - 1;
  T sum = multiples.pick(weight_at, window);
  while (window-- > 0) sum = sum.doubled(width) + multiples.pick(weight_at, window);
  return sum;
}

}  // namespace pairgate::curve
