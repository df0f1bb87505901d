#include <numeric>

#include "core/support/engines.hpp"
#include "core/support/points.hpp"
#include "support/catch.hpp"

namespace pairgate::test {
namespace {

using bls12_381::Gt;
using bls12_381::Pair;
using P1 = Points<bls12_381::G1>;
using P2 = Points<bls12_381::G2>;

Gt product(const bls12_381::Engine& engine, const std::vector<Pair>& pairs) {
  return engine.pairing.products(pairs, std::array{pairs.size()})[0];
}

auto each(const bls12_381::Engine& engine, const std::vector<Pair>& pairs) {
  std::vector<std::size_t> ends(pairs.size());
  std::iota(ends.begin(), ends.end(), 1);
  return engine.pairing.products(pairs, ends);
}

}  // namespace

TEST_CASE("the pairing is bilinear: e(aP, bQ) = e(P, Q)^ab") {
  Seeded random;
  const mpz_class r = to_mpz(bls12_381::Curve::r);
  std::vector<Pair> pairs;
  std::vector<bls12_381::Scalar> exponents;
  for (const mpz_class& a : std::vector<mpz_class>{0, 1, r - 1, random_below(random, r)}) {
    for (const mpz_class& b : std::vector<mpz_class>{0, 1, r - 2, random_below(random, r)}) {
      pairs.push_back({P1::times(P1::generator(), a), P2::times(P2::generator(), b)});
      exponents.push_back(to_limbs<bls12_381::Scalar>(a * b % r));
    }
  }
  for (const bls12_381::Engine* engine : all_engines()) {
    const Gt base = product(*engine, {{P1::generator(), P2::generator()}});
    REQUIRE_FALSE(base.is_one().holds_vartime());
    const auto left = each(*engine, pairs);
    const auto right = engine->pairing.power(std::vector(pairs.size(), base), exponents);
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      CAPTURE(engine->kernel, i);
      CHECK(same(left[i], right[i]));
    }
  }
}

TEST_CASE("a product of pairings is the same however it is cut into lanes") {
  const std::vector<std::vector<std::size_t>> cuts = {
      {}, {0}, {0, 0, 5, 5}, {4}, {9}, {1, 3, 6, 10, 15, 21, 28, 36, 45}, {33, 34, 35}, {270}};
  Seeded random;
  std::vector<Pair> distinct(7);
  for (Pair& pair : distinct) pair = {P1::random_member(random), P2::random_member(random)};
  distinct[2].p = P1::Point::identity();
  distinct[5].q = P2::Point::identity();
  const auto& reference = engines::portable_engine();
  const auto values = each(reference, distinct);

  for (const auto& ends : cuts) {
    std::vector<Pair> pairs;
    std::vector<Gt> expected;
    for (const std::size_t end : ends) {
      expected.push_back({decltype(Gt::value)::one()});
      while (pairs.size() < end) {
        const std::size_t i = random.below(distinct.size());
        pairs.push_back(distinct[i]);
        expected.back() = reference.pairing.multiply(expected.back(), values[i]);
      }
    }
    for (const bls12_381::Engine* engine : all_engines()) {
      CAPTURE(engine->kernel, ends);
      const auto products = engine->pairing.products(pairs, ends);
      REQUIRE(products.size() == ends.size());
      for (std::size_t i = 0; i < ends.size(); ++i) CHECK(same(products[i], expected[i]));
    }
  }
}

TEST_CASE("prepared lines give the same pairing, in all lanes or in some") {
  Seeded random;
  const std::array qs{P2::random_member(random), P2::random_member(random)};
  for (const bls12_381::Engine* engine : all_engines()) {
    const std::array lines{engine->pairing.prepare(qs[0]), engine->pairing.prepare(qs[1])};
    std::vector<Pair> plain;
    std::vector<Pair> prepared;
    for (std::size_t i = 0; i < 16; ++i) {
      const std::size_t which = i == 11 ? 1 : 0;
      plain.push_back({P1::random_member(random), qs[which]});
      prepared.push_back({plain.back().p, qs[which], i == 12 ? nullptr : &lines[which]});
    }
    const auto expected = each(*engine, plain);
    const auto values = each(*engine, prepared);
    for (std::size_t i = 0; i < plain.size(); ++i) {
      CAPTURE(engine->kernel, i);
      CHECK(same(values[i], expected[i]));
    }
  }
}

}  // namespace pairgate::test
