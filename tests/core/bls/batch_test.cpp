#include <future>
#include <set>

#include "bls/verifier.hpp"
#include "bls/weights.hpp"
#include "core/support/engines.hpp"
#include "core/support/items.hpp"
#include "curve/membership.hpp"
#include "support/ietf_suites.hpp"

namespace pairgate::test {
namespace {

using Items = std::vector<VerifyItem>;

// Item i is signed by key i % keys, on message i % messages.
Items signed_items(Seeded& random, Suite suite, std::size_t count, std::size_t keys,
                   std::size_t messages) {
  std::vector<bls::SecretKey> signers;
  while (signers.size() < keys) signers.push_back(seeded_key(random, suite));
  std::vector<Bytes> bodies;
  while (bodies.size() < messages) bodies.push_back(random.bytes(16));
  Items items;
  for (std::size_t i = 0; i < count; ++i) {
    items.push_back(signed_item(signers[i % keys], bodies[i % messages]));
  }
  return items;
}

std::set<std::size_t> invalid_places(const std::vector<Verdict>& verdicts) {
  std::set<std::size_t> places;
  for (std::size_t i = 0; i < verdicts.size(); ++i) {
    if (!verdicts[i].valid) places.insert(i);
  }
  return places;
}

std::set<std::size_t> spoil(Seeded& random, Items& items, std::size_t count) {
  std::set<std::size_t> places;
  while (places.size() < count) places.insert(random.below(items.size()));
  for (const std::size_t i : places) items[i].signature = negated(items[i].signature);
  return places;
}

void check_on_every_kernel(const Items& items, const std::set<std::size_t>& invalid) {
  for (const bls12_381::Engine* engine : all_engines()) {
    CAPTURE(engine->kernel);
    const auto verdicts = bls::EngineVerifier(*engine).verify(items);
    REQUIRE(verdicts.size() == items.size());
    CHECK(invalid_places(verdicts) == invalid);
  }
}

VerifyItem random_item(Seeded& random, std::span<const std::vector<bls::SecretKey>> keys_by_suite) {
  const auto& keys = keys_by_suite[random.below(keys_by_suite.size())];
  VerifyItem item = signed_item(keys[random.below(keys.size())], Bytes(random.below(3)));
  switch (random.below(16)) {
    case 0:
      return aggregate_item(keys, {{1}, {2}});
    case 1:
      return aggregate_item(keys, {Bytes(random.below(3))});
    case 2:
      item.signature.pop_back();
      break;
    case 3:
      item.signature = plus_small_order(random, item.signature);
      break;
    case 4:
      item.signature = infinity_like(item.signature);
      break;
    case 5:
      item.public_key = infinity_like(item.public_key);
      break;
    case 6:
      item.public_key = uncompressed(item.public_key);
      break;
    case 7:
      item.public_key.back() ^= 1;
      break;
    case 8:
      item.message = Bytes(random.below(3));
      break;
    case 9:
      item.dst = "another tag";
      break;
    case 10:
      item.suite = suite_id(ietf_suites()[random.below(ietf_suites().size())]);
      break;
    default:
      break;
  }
  return item;
}

}  // namespace

TEST_CASE("an empty batch has no verdicts") { CHECK(bls::Verifier().verify_batch({}).empty()); }

TEST_CASE("1,024 items with 0, 1, 10 or all invalid get exact verdicts", "[slow]") {
  Seeded random;
  const Items clean = signed_items(random, Suite::g1_basic, 1024, 1, 1024);
  bls::Verifier verifier;
  for (const std::size_t count : {0, 1, 10, 1024}) {
    Items items = clean;
    const auto spoiled = spoil(random, items, count);
    CHECK(invalid_places(verifier.verify_batch(items)) == spoiled);
  }
}

TEST_CASE("bad items are found however a batch is grouped") {
  const Suite suite = GENERATE(Suite::g1_pop, Suite::g2_pop);
  constexpr std::size_t count = 21;
  using Shape = std::pair<std::size_t, std::size_t>;
  const Shape shape = GENERATE_COPY(Shape{1, count}, Shape{count, 1}, Shape{count, count},
                                    Shape{13, count}, Shape{count, 4}, Shape{1, 1});
  CAPTURE(suite, shape.first, shape.second);
  Seeded random;
  Items items = signed_items(random, suite, count, shape.first, shape.second);
  check_on_every_kernel(items, {});
  const auto spoiled = spoil(random, items, 2);
  check_on_every_kernel(items, spoiled);
}

TEST_CASE("bad items are found inside and across the blocks of a batch with many groups") {
  Seeded random;
  Items items = signed_items(random, Suite::g1_basic, 75, 75, 75);
  const Items one_key = signed_items(random, Suite::g1_basic, 60, 1, 60);
  items.insert(items.begin() + 50, one_key.begin(), one_key.end());
  const auto spoiled = spoil(random, items, GENERATE(0, 1, 9));
  check_on_every_kernel(items, spoiled);
}

TEST_CASE("threads that share a verifier get their own verdicts") {
  Seeded random;
  const bls::Verifier verifier;
  const Items clean = signed_items(random, Suite::g2_pop, 24, 24, 24);
  std::vector<std::set<std::size_t>> expected;
  std::vector<std::future<std::vector<Verdict>>> results;
  for (std::size_t bad = 0; bad < 4; ++bad) {
    Items items = clean;
    expected.push_back(spoil(random, items, bad));
    results.push_back(std::async(std::launch::async,
                                 [&verifier, items] { return verifier.verify_batch(items); }));
  }
  for (std::size_t i = 0; i < results.size(); ++i) {
    CHECK(invalid_places(results[i].get()) == expected[i]);
  }
}

TEST_CASE("the few good items in a mostly bad batch are found", "[slow]") {
  Seeded random;
  Items items = signed_items(random, GENERATE(Suite::g1_aug, Suite::g2_basic), 41, 2, 41);
  const auto spoiled = spoil(random, items, 38);
  check_on_every_kernel(items, spoiled);
}

TEST_CASE("every pattern of bad items in a small batch is found") {
  Seeded random;
  const Items clean = signed_items(random, Suite::g1_basic, 5, 2, 5);
  for (unsigned pattern = 0; pattern < 32; ++pattern) {
    Items items = clean;
    std::set<std::size_t> spoiled;
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (((pattern >> i) & 1) == 0) continue;
      items[i].signature = negated(items[i].signature);
      spoiled.insert(i);
    }
    CHECK(invalid_places(bls::Verifier().verify_batch(items)) == spoiled);
  }
}

TEST_CASE("two bad signatures that cancel in a plain sum are both refused") {
  const Suite suite = GENERATE(Suite::g1_basic, Suite::g2_pop);
  Seeded random;
  Items items = signed_items(random, suite, 6, 1, 6);
  const Bytes sum = bls::aggregate(suite, std::vector{items[1].signature, items[4].signature});
  items[1].signature = plus_generators(items[1].signature, 1);
  items[4].signature = plus_generators(items[4].signature, -1);
  REQUIRE(bls::aggregate(suite, std::vector{items[1].signature, items[4].signature}) == sum);
  check_on_every_kernel(items, {1, 4});
}

TEST_CASE("a short signature and an infinite key spoil only themselves") {
  Seeded random;
  Items items = signed_items(random, Suite::g1_basic, 100, 3, 100);
  items[17].signature.pop_back();
  items[60].public_key = infinity_like(items[60].public_key);
  check_on_every_kernel(items, {17, 60});
  const auto verdicts = bls::Verifier().verify_batch(items);
  CHECK(outcome(verdicts[17]) == "signature_length");
  CHECK(outcome(verdicts[60]) == "public_key_infinity");
}

TEST_CASE("any mix of items gets the verdicts of one-by-one verification, cached or not",
          "[slow]") {
  Seeded random;
  std::vector<std::vector<bls::SecretKey>> keys;
  for (const Suite suite : ietf_suites()) {
    // The suites share secrets, so that only the tag and the prefix tell their items apart.
    keys.emplace_back();
    for (const Bytes& ikm : {Bytes(32, 1), Bytes(32, 2)}) {
      keys.back().push_back(bls::SecretKey::derive(suite, ikm));
    }
  }
  Items items;
  std::vector<Verdict> expected;
  while (items.size() < 120) {
    items.push_back(random_item(random, keys));
    expected.push_back(bls::verify(items.back()));
  }
  for (const bls12_381::Engine* engine : all_engines()) {
    CAPTURE(engine->kernel);
    bls::EngineVerifier verifier(*engine);
    CHECK(verifier.verify(items) == expected);
    CHECK(verifier.verify(std::span(items).first(30)) ==
          std::vector(expected.begin(), expected.begin() + 30));
  }
}

TEST_CASE("in a large batch, signatures that are off by opposite points of order 3 are refused") {
  using P = Points<bls12_381::G1>;
  Seeded random;
  Items items(curve::fewest_for_rounds, signed_items(random, Suite::g1_basic, 1, 1, 1)[0]);
  const auto signature = P::decoded(items[0].signature);
  const auto small = P::of_order(random, 3);
  items[3].signature = P::encoded(signature + small);
  items[40].signature = P::encoded(signature - small);
  // The pairing ignores that part, so only the subgroup check can refuse them.
  check_on_every_kernel(items, {3, 40});
  CHECK(bls::Verifier().verify_batch(items)[40].reason == Reason::signature_not_in_subgroup);
}

TEST_CASE("verdicts keep their places in a batch that is verified in parts") {
  Seeded random;
  const Items pool = signed_items(random, Suite::g1_basic, 3, 1, 3);
  Items items(9000, pool[0]);
  for (VerifyItem& item : items) item.signature.clear();
  const std::array<std::size_t, 5> places{0, 4095, 4096, 8192, 8999};
  for (const std::size_t i : places) items[i] = pool[i % pool.size()];
  const auto verdicts = bls::Verifier().verify_batch(items);
  CHECK(invalid_places(verdicts).size() == items.size() - places.size());
  for (const std::size_t i : places) CHECK(verdicts[i].valid);
}

TEST_CASE("weights are fresh, and use all 64 bits") {
  const auto weights = bls::random_weights(200);
  kernels::Word some = 0;
  kernels::Word all = ~some;
  for (const curve::Weight& weight : weights) {
    some |= weight[0];
    all &= weight[0];
  }
  CHECK(~some == 0);
  CHECK(all == 0);
  CHECK(bls::random_weights(200) != weights);
}

TEST_CASE("the key cache stays within its bound, and gives the right keys") {
  using P = Points<bls12_381::G1>;
  constexpr std::size_t generation = 4;
  bls::KeyCache<bls12_381::G1> cache(generation);
  Seeded random;
  for (int round = 0; round < 100; ++round) {
    const auto key = P::times(P::generator(), 1 + random.below(12));
    const Bytes bytes = P::encoded(key);
    const Bytes outside = P::encoded(P::random_on_curve(random));
    const auto decoded = cache.decode(engines::engine(), std::vector<ByteView>{bytes, outside});
    REQUIRE(P::same(decoded[0].point, key));
    REQUIRE(decoded[1].fault == curve::PointFault::not_in_subgroup);
    REQUIRE(cache.size() <= 2 * generation);
  }
  CHECK(cache.size() > generation);
}

TEST_CASE("keys that share a message may not cancel, alone or in a batch, on any kernel") {
  const Suite suite = GENERATE(Suite::g1_pop, Suite::g2_pop);
  Seeded random;
  std::vector<bls::SecretKey> keys;
  while (keys.size() < 3) keys.push_back(seeded_key(random, suite));
  const Bytes& key = keys[0].public_key();
  const VerifyItem honest = signed_item(keys[1], {2});
  const VerifyItem bare{.suite = honest.suite,
                        .signature = infinity_like(honest.signature),
                        .public_keys = {key, negated(key)},
                        .messages = {{1}, {1}}};
  const VerifyItem beside_a_signer{
      .suite = honest.suite,
      .signature = honest.signature,
      .public_keys = {uncompressed(key), honest.public_key, negated(key)},
      .messages = {{1}, {2}, {1}}};
  // These two keys cancel as well, but each has signed a message of its own.
  const VerifyItem apart{
      .suite = honest.suite,
      .signature = bls::aggregate(
          suite, std::array{keys[0].sign(Bytes{1}), negated(keys[0].sign(Bytes{2}))}),
      .public_keys = {key, negated(key)},
      .messages = {{1}, {2}}};
  for (const VerifyItem& item : {bare, beside_a_signer}) {
    CHECK(outcome(item) == "public_key_infinity");
    check_on_every_kernel({item}, {0});
  }
  // The sums of the last two are different keys, which a batch must not take for one.
  check_on_every_kernel(
      {honest, beside_a_signer, aggregate_item(keys, {{1}, {2}, {1}}), bare, apart,
       aggregate_item(keys, {{1}, {1}, {1}}), aggregate_item(std::span(keys).first(2), {{2}, {2}})},
      {1, 3});
}

TEST_CASE("proofs of possession share a batch with signatures, and neither passes as the other") {
  const Suite suite = GENERATE(Suite::g1_pop, Suite::g2_pop);
  Seeded random;
  Items items;
  std::set<std::size_t> invalid;
  const auto add_invalid = [&](VerifyItem item) {
    invalid.insert(items.size());
    items.push_back(std::move(item));
  };
  for (int i = 0; i < 3; ++i) {
    const auto key = seeded_key(random, suite);
    const VerifyItem on_own_key = signed_item(key, key.public_key());
    const std::string& name = on_own_key.suite;
    const Bytes proof = key.prove_possession();
    items.push_back(on_own_key);
    items.push_back({.suite = name, .public_key = key.public_key(), .proof = proof});
    items.push_back({.suite = name, .public_key = uncompressed(key.public_key()), .proof = proof});
    add_invalid({name, key.public_key(), key.public_key(), proof});
    add_invalid({.suite = name, .public_key = key.public_key(), .proof = on_own_key.signature});
    add_invalid({.suite = name, .public_key = negated(key.public_key()), .proof = negated(proof)});
  }
  check_on_every_kernel(items, invalid);
}

}  // namespace pairgate::test
