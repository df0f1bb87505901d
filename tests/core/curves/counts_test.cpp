#include "curve/library/bn254_nogami.hpp"
#include "support/catch.hpp"
#include "test_kernels/pairing_counts.hpp"

namespace pairgate::test {

// "The realm of the pairings" (2013), §4.5. The lower bounds show that the count sees the work.
TEST_CASE("a pairing on bn254-nogami takes no more operations than Aranha et al.'s") {
  const kernels::Counts counts = pairing_counts<curve::Bn254Nogami, true>();
  CHECK(counts.products <= 10'113);
  CHECK(counts.reductions <= 4'960);
  CHECK(counts.products > 9'900);
  CHECK(counts.reductions > 4'800);
}

TEST_CASE("signed digits add up to their number, and are far apart") {
  for (const std::size_t width : {2, 4}) {
    for (int number = 1; number < 2000; ++number) {
      int sum = 0;
      const auto digits = kernels::signed_digits(number, width);
      for (const auto& [position, value] : digits) {
        REQUIRE(std::abs(value) % 2 == 1);
        REQUIRE(std::abs(value) < 1 << (width - 1));
        sum += static_cast<int>(value) * (1 << position);
      }
      REQUIRE(sum == number);
      REQUIRE(digits.back().value > 0);
      for (std::size_t i = 1; i + 1 < digits.size(); ++i)
        REQUIRE(digits[i].position >= digits[i - 1].position + width);
    }
  }
}

}  // namespace pairgate::test
