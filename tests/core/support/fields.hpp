// Field elements to and from GMP's integers.
#pragma once

#include "core/support/numbers.hpp"
#include "field/stored.hpp"
#include "kernels/lanes.hpp"
#include "kernels/residues.hpp"
#include "test_kernels/plain_vector.hpp"

namespace pairgate::test {

template <class Params>
using PlainLanes = field::Fp<kernels::Lanes<Params, kernels::PlainVector>>;

template <class Params>
using PlainResidues = field::Fp<kernels::Residues<Params, kernels::PlainVector>>;

// The coefficients of a value made of field elements, in one lane.
template <class T>
std::vector<mpz_class> numbers_of(const T& value, std::size_t lane = 0) {
  using F = typename T::Prime;
  std::vector<mpz_class> numbers;
  for (const F& coefficient : std::bit_cast<field::Coefficients<F, T>>(value)) {
    numbers.push_back(to_mpz(coefficient.to_integers()[lane]));
  }
  return numbers;
}

// Each lane is drawn separately.
template <class T>
T random_element(Seeded& random) {
  using F = typename T::Prime;
  field::Coefficients<F, T> coefficients;
  for (F& coefficient : coefficients) {
    typename F::Integers integers;
    for (auto& integer : integers) {
      integer = to_limbs<typename F::Integer>(random_below(random, to_mpz(F::Params::p)));
    }
    coefficient = F::from_integers(integers);
  }
  return std::bit_cast<T>(coefficients);
}

template <std::size_t Lanes>
bool everywhere(kernels::Mask<Lanes> mask) {
  return (~mask).bits() == 0;
}

template <std::size_t Lanes>
bool nowhere(kernels::Mask<Lanes> mask) {
  return mask.bits() == 0;
}

template <class T>
bool same_element(const T& a, const T& b) {
  return everywhere(field::equal(a, b));
}

}  // namespace pairgate::test
