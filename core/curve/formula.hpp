// Applying a family's formulas to a point, or to an element of GT in that guise.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "base/wipe.hpp"
#include "curve/families.hpp"

namespace pairgate::curve {

// Multiples of an element by small numbers, each made from earlier ones if one sum can do it.
template <class T>
class SmallMultiples {
 public:
  explicit SmallMultiples(const T& base) : factors_{1}, multiples_{base} {}

  T operator[](int factor) const {
    const T& multiple = multiples_[place_of(std::abs(factor))];
    return factor < 0 ? -multiple : multiple;
  }

  void include(int factor) {
    if (has(factor)) return;
    const auto part = std::find_if(factors_.begin(), factors_.end(),
                                   [&](int known) { return has(std::abs(factor - known)); });
    if (factor % 2 == 0 && (has(factor / 2) || part == factors_.end())) {
      include(factor / 2);
      multiples_.push_back((*this)[factor / 2].doubled(1));
    } else {
      const int first = part == factors_.end() ? 1 : *part;
      include(std::abs(factor - first));
      multiples_.push_back((*this)[first] + (*this)[factor - first]);
    }
    factors_.push_back(factor);
  }

 private:
  std::size_t place_of(int factor) const {
    return std::find(factors_.begin(), factors_.end(), factor) - factors_.begin();
  }
  bool has(int factor) const { return place_of(factor) < factors_.size(); }

  std::vector<int> factors_;
  WipedVector<T> multiples_;
};

// The smallest first.
inline std::vector<int> sizes_of_factors(const Formula& formula) {
  std::vector<int> sizes;
  for (const auto& row : formula.rows) {
    for (const int factor : row) {
      if (factor != 0) sizes.push_back(std::abs(factor));
    }
  }
  std::sort(sizes.begin(), sizes.end());
  return sizes;
}

// By Horner's rule in both variables. `zeta` is the endomorphism. The element may be secret.
template <class T, class Endomorphism>
T apply(const Formula& formula, const T& element, const Endomorphism& zeta) {
  SmallMultiples<T> multiples(element);
  for (const int factor : sizes_of_factors(formula)) multiples.include(factor);

  const Integer variable = T::Prime::Params::z / formula.divisor;
  const auto add = [](std::optional<T>& sum, const T& term) { sum = sum ? *sum + term : term; };
  std::optional<T> total;
  for (std::size_t i = formula.rows.size(); i-- > 0;) {
    if (total) total = times_public(variable.negative ? -*total : *total, variable.magnitude);
    std::optional<T> sum;
    for (std::size_t j = formula.rows[i].size(); j-- > 0;) {
      if (sum) sum = zeta(*sum);
      if (const int factor = formula.rows[i][j]; factor != 0) add(sum, multiples[factor]);
    }
    if (sum) add(total, *sum);
  }
  return total ? *total : T::identity();
}

}  // namespace pairgate::curve
