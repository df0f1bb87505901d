#pragma once

#include "pairing/final_exponentiation.hpp"
#include "test_kernels/counting.hpp"

namespace pairgate::test {

// Of one pairing from affine points, but for its inversions, each of which counts as one product.
template <class Params, bool FewestProducts>
kernels::Counts pairing_counts() {
  using Kernel = kernels::Counting<Params, FewestProducts>;
  using F = field::Fp<Kernel>;
  const std::array inputs{
      pairing::MillerInput<F>{curve::G1<F>::generator(), curve::G2<F>::generator()}};
  const auto pair = [&] {
    return pairing::final_exponentiation<F>(pairing::miller_loop<F>(inputs));
  };
  pair();  // makes the constants
  Kernel::counts = {};
  const auto value = pair();
  const kernels::Counts counts = Kernel::counts;

  using Stored = field::Stored<Params>;
  const std::array usual{std::bit_cast<pairing::MillerInput<Stored>>(inputs[0])};
  const auto expected = pairing::final_exponentiation<Stored>(pairing::miller_loop<Stored>(usual));
  if (!field::equal(std::bit_cast<tower::Fq6<Stored>>(value), expected.value).holds_vartime())
    throw std::logic_error("the counted pairing has another value");
  return counts;
}

}  // namespace pairgate::test
