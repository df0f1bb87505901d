#include "core/field/against_gmp.hpp"
#include "curve/bls12_381.hpp"
#include "kernels/cpu.hpp"

#ifdef PAIRGATE_X86_64
#include "kernels/adx.hpp"
#endif

namespace pairgate::test {

using curve::Bls12_381;

TEMPLATE_TEST_CASE("the portable kernel agrees with GMP", "", Bls12_381, Prime254, Prime638) {
  AgainstGmp<field::Stored<TestType>>().run();
}

TEMPLATE_TEST_CASE("the lane kernel agrees with GMP", "", Bls12_381, Prime254, Prime510) {
  AgainstGmp<PlainLanes<TestType>>().run();
}

#ifdef PAIRGATE_X86_64
TEMPLATE_TEST_CASE("the adx kernel agrees with GMP", "", Bls12_381, Prime254, Prime382, Prime510) {
  if (kernels::fastest_supported() < kernels::Kernel::adx) {
    WARN("skipped: this CPU has no ADX");
    return;
  }
  AgainstGmp<field::Fp<kernels::Adx<TestType>>>().run();
}

extern "C" void pairgate_check_ifma_field();

TEST_CASE("the ifma kernel agrees with GMP") {
  if (kernels::fastest_supported() < kernels::Kernel::ifma) {
    WARN("skipped: this CPU has no AVX-512 IFMA, so the lanes were tested on plain arrays only");
    return;
  }
  pairgate_check_ifma_field();
}
#endif

TEST_CASE("the plain-array lanes refuse a formula that could overflow") {
  using F = PlainLanes<Bls12_381>;
  CHECK_NOTHROW(field::times<1 << 30>(F::one()));
  CHECK_THROWS_AS(field::times<32>(field::times<1 << 30>(F::one())), std::overflow_error);
  CHECK_NOTHROW(field::times<100>(F::one().squared_wide()));
  CHECK_THROWS_AS(field::times<128>(F::one().squared_wide()), std::overflow_error);
}

TEST_CASE("lane values at the edge of their bounds are still exact") {
  using F = PlainLanes<Bls12_381>;
  Seeded random;
  const F x = random_element<F>(random);
  const F y = random_element<F>(random);
  const F large = F::from_natural(1 << 30);
  CHECK(same_element(field::times<1 << 30>(-x) * y, -x * y * large));
  CHECK(same_element(F::reduce(field::times<111>((-x).times_wide(-y))), field::times<111>(x * y)));
}

TEST_CASE("a zero does not disturb a shared inversion") {
  using F = field::Stored<Bls12_381>;
  const F two = F::from_natural(2);
  std::array values{F::zero(), two, F::zero(), -F::one(), F::zero()};
  field::invert_all<F>(values);
  CHECK(everywhere(values[0].is_zero() & values[2].is_zero() & values[4].is_zero()));
  CHECK(same_element(values[1] * two, F::one()));
  CHECK(same_element(values[3], -F::one()));
}

}  // namespace pairgate::test
