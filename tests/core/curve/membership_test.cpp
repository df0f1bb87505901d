#include "curve/membership.hpp"

#include "core/support/engines.hpp"
#include "core/support/fields.hpp"
#include "core/support/points.hpp"
#include "support/catch.hpp"

namespace pairgate::test {
namespace {

using curve::Weight;
using LaneG1 = curve::G1<PlainLanes<bls12_381::Curve>>;

std::vector<Weight> seeded_weights(Seeded& random, std::size_t count) {
  std::vector<Weight> weights(count);
  for (Weight& weight : weights)
    weight = to_limbs<Weight>(random_below(random, mpz_class(1) << 64));
  return weights;
}

}  // namespace

TEST_CASE("each of the 64 rounds alone catches a point of order 3") {
  using P = Points<bls12_381::G1>;
  Seeded random;
  const std::array points{P::random_member(random), P::of_order(random, 3) + P::generator()};
  std::vector<Weight> weights = seeded_weights(random, 2);
  for (std::size_t bit = 0; bit < 64; ++bit) {
    CAPTURE(bit);
    weights[1] = {kernels::Word{1} << bit};
    CHECK_FALSE(curve::are_members_vartime<bls12_381::G1>(points, weights));
    if (bit % 9 == 0) CHECK_FALSE(curve::are_members_vartime<LaneG1>(points, weights));
  }
}

TEST_CASE("two outsiders cancel only if their weights are equal") {
  using P = Points<bls12_381::G1>;
  Seeded random;
  const auto small = P::of_order(random, 11);
  const std::array points{P::random_member(random) + small, P::generator(), P::generator() - small};
  std::vector<Weight> weights = seeded_weights(random, 3);
  weights[2] = weights[0];
  CHECK(curve::are_members_vartime<bls12_381::G1>(points, weights));
  CHECK(curve::are_members_vartime<LaneG1>(points, weights));
  weights[2][0] ^= kernels::Word{1} << random.below(64);
  CHECK_FALSE(curve::are_members_vartime<bls12_381::G1>(points, weights));
  CHECK_FALSE(curve::are_members_vartime<LaneG1>(points, weights));
}

TEMPLATE_TEST_CASE("many points decode as they do one by one", "", bls12_381::G1, bls12_381::G2) {
  using P = Points<TestType>;
  Seeded random;
  // Repeated and opposite points meet in the buckets. Uncompressed ones keep the test short.
  const auto member = P::random_member(random);
  const std::array members{P::encoded(member, curve::Form::uncompressed),
                           P::encoded(-member, curve::Form::uncompressed)};
  std::vector<Bytes> encodings{P::encoded(P::Point::identity()), P::encoded(member), Bytes(5)};
  while (encodings.size() < curve::fewest_for_rounds + 1)
    encodings.push_back(members[random.below(2)]);

  const std::size_t outsider = GENERATE(0, 7, curve::fewest_for_rounds);
  if (outsider != 0)
    encodings[outsider] = P::encoded(member + P::of_order(random, P::small_orders().front()));
  const std::vector<ByteView> views(encodings.begin(), encodings.end());
  const auto expected = engines::engine().group<TestType>().decode_vartime(views);
  REQUIRE((expected[outsider].fault == curve::PointFault::not_in_subgroup) == (outsider != 0));

  for (const bls12_381::Engine* engine : all_engines()) {
    if (engine->kernel == "plain residues") continue;  // which is only given single items
    const auto decoded =
        engine->group<TestType>().decode_many_vartime(views, seeded_weights(random, views.size()));
    for (std::size_t i = 0; i < views.size(); ++i) {
      CAPTURE(engine->kernel, outsider, i);
      CHECK(decoded[i].fault == expected[i].fault);
      CHECK(P::same(decoded[i].point, expected[i].point));
    }
  }
}

}  // namespace pairgate::test
