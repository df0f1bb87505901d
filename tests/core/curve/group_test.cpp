#include "core/support/engines.hpp"
#include "core/support/points.hpp"
#include "support/catch.hpp"

namespace pairgate::test {
namespace {

using bls12_381::Curve;
using bls12_381::G1;
using bls12_381::G2;
using bls12_381::Scalar;

// Equal, opposite and zero points, and some outside the subgroup.
template <class G>
std::vector<curve::Point<G>> awkward_points(Seeded& random) {
  using P = Points<G>;
  const auto member = P::random_member(random);
  const auto small = P::of_order(random, P::small_orders()[0]);
  return {member, member, -member, P::Point::identity(), small, -small, P::random_on_curve(random)};
}

}  // namespace

TEMPLATE_TEST_CASE("addition is a group law, with no exceptional points", "", G1, G2) {
  using P = Points<TestType>;
  Seeded random;
  const auto points = awkward_points<TestType>(random);
  for (const auto& a : points) {
    CHECK(P::same(a + P::Point::identity(), a));
    CHECK((a - a).is_identity().holds_vartime());
    for (const std::size_t count : {0, 1, 3, 4, 17}) {
      CHECK(P::same(a.doubled(count), P::times(a, 1 << count)));
    }
    for (const auto& b : points) {
      CHECK(P::same(a + b, b + a));
      for (const auto& c : points) CHECK(P::same((a + b) + c, a + (b + c)));
    }
  }
}

TEMPLATE_TEST_CASE("GLV and GLS multiplication agree with doubling and adding", "", G1, G2) {
  using P = Points<TestType>;
  Seeded random;
  const mpz_class r = to_mpz(Curve::r);
  std::vector<mpz_class> factors{0, 1, 16, 17, r - 1, r - 2};
  const mpz_class z = abs(seed_of<Curve>());
  const mpz_class eigenvalue = TestType::dimension == 2 ? z * z : z;
  for (mpz_class power = eigenvalue; power < r; power *= eigenvalue) {
    factors.insert(factors.end(), {power - 1, power, power + 1});
  }
  while (factors.size() < 26) factors.push_back(random_below(random, r));

  std::vector<typename P::Point> points;
  std::vector<Scalar> scalars;
  for (const mpz_class& factor : factors) {
    points.push_back(points.size() == 20 ? P::Point::identity() : P::random_member(random));
    scalars.push_back(to_limbs<Scalar>(factor));
  }
  for (const bls12_381::Engine* engine : all_engines()) {
    const auto each = engine->group<TestType>().multiply(points, scalars);
    const auto shared = engine->group<TestType>().multiply(points, {&scalars.back(), 1});
    for (std::size_t i = 0; i < points.size(); ++i) {
      CAPTURE(engine->kernel, factors[i]);
      CHECK(P::same(each[i], P::times(points[i], factors[i])));
      CHECK(P::same(shared[i], P::times(points[i], factors.back())));
    }
  }
}

TEMPLATE_TEST_CASE("an MSM is the sum of its products", "", G1, G2) {
  using P = Points<TestType>;
  Seeded random;
  const auto pool = awkward_points<TestType>(random);
  const mpz_class r = to_mpz(Curve::r);
  for (const std::size_t count : {0, 1, 70}) {
    std::vector<typename P::Point> points;
    std::vector<Scalar> scalars;
    auto expected = P::Point::identity();
    for (std::size_t i = 0; i < count; ++i) {
      const mpz_class factor = i < 4 ? mpz_class(r - 1) : random_below(random, r);
      points.push_back(pool[i % pool.size()]);
      scalars.push_back(to_limbs<Scalar>(factor));
      expected = expected + P::times(points.back(), factor);
    }
    for (const bls12_381::Engine* engine : all_engines()) {
      CAPTURE(engine->kernel, count);
      CHECK(P::same(engine->group<TestType>().msm_vartime(points, scalars), expected));
    }
  }
}

TEMPLATE_TEST_CASE("weighted sums are right for runs of every length", "", G1, G2) {
  using P = Points<TestType>;
  Seeded random;
  const auto pool = awkward_points<TestType>(random);
  const std::array<std::int64_t, 5> edges{INT64_MIN, INT64_MAX, -1, 1, 0};
  std::vector<typename P::Point> points;
  std::vector<curve::Weight> weights;
  std::vector<std::size_t> ends;
  std::vector<typename P::Point> expected;
  for (const std::size_t length : {1, 0, 2, 4, 5, 19, 20, 3, 65, 700}) {
    std::vector<mpz_class> totals(pool.size());
    for (std::size_t i = 0; i < length; ++i) {
      const auto weight = random.below(3) == 0 ? edges[random.below(edges.size())]
                                               : static_cast<std::int64_t>(random.word());
      const std::size_t which = random.below(pool.size());
      points.push_back(pool[which]);
      weights.push_back({static_cast<kernels::Word>(weight)});
      totals[which] += weight;
    }
    ends.push_back(points.size());
    expected.push_back(P::Point::identity());
    for (std::size_t i = 0; i < pool.size(); ++i) {
      expected.back() = expected.back() + P::times(pool[i], totals[i]);
    }
  }
  for (const bls12_381::Engine* engine : all_engines()) {
    const auto sums = engine->group<TestType>().weighted_sums_vartime(points, weights, ends);
    for (std::size_t i = 0; i < ends.size(); ++i) {
      CAPTURE(engine->kernel, i);
      CHECK(P::same(sums[i], expected[i]));
    }
  }
}

TEMPLATE_TEST_CASE("clearing the cofactor multiplies by RFC 9380's h_eff", "", G1, G2) {
  using P = Points<TestType>;
  const mpz_class z = seed_of<Curve>();
  mpz_class h_eff = 1 - z;
  if (std::is_same_v<TestType, G2>) h_eff = 3 * (z * z - 1) * P::cofactor();
  Seeded random;
  const auto points = awkward_points<TestType>(random);
  for (const bls12_381::Engine* engine : all_engines()) {
    const auto cleared = engine->group<TestType>().clear_cofactor(points);
    for (std::size_t i = 0; i < points.size(); ++i) {
      CAPTURE(engine->kernel, i);
      CHECK(P::same(cleared[i], P::times(points[i], h_eff)));
    }
  }
}

TEST_CASE("Booth digits add up to their number, at every width") {
  Seeded random;
  for (std::size_t width = 2; width <= 13; ++width) {
    for (int round = 0; round < 50; ++round) {
      const mpz_class number = random_below(random, mpz_class(1) << 128) - (mpz_class(1) << 127);
      mpz_class sum = 0;
      for (std::size_t i = kernels::divide_up(128, width); i-- > 0;) {
        const auto digit = curve::booth_digit(to_limbs<kernels::Limbs<2>>(number), i, width);
        REQUIRE(digit.magnitude <= 1U << (width - 1));
        sum = (sum << width) + mpz_class(digit.magnitude) * (digit.negative != 0 ? -1 : 1);
      }
      REQUIRE(sum == number);
    }
  }
}

}  // namespace pairgate::test
