#include "core/support/items.hpp"
#include "suites/suites.hpp"
#include "support/hex.hpp"
#include "support/ietf_suites.hpp"

namespace pairgate::test {
namespace {

// The outcome of the item with one field replaced.
template <class Field, class Value>
std::string with(VerifyItem item, Field VerifyItem::* field, const Value& value) {
  item.*field = value;
  return outcome(item);
}

std::vector<bls::SecretKey> seeded_keys(Seeded& random, Suite suite, std::size_t count) {
  std::vector<bls::SecretKey> keys;
  while (keys.size() < count) keys.push_back(seeded_key(random, suite));
  return keys;
}

suites::Variant variant_of(Suite suite) { return suites::suite_info(suite).variant; }

}  // namespace

TEST_CASE("a suite is found by its ID or its alias, in any case") {
  const Suite suite = each_suite();
  CHECK(parse_suite(suite_id(suite)) == suite);
  CHECK(parse_suite(suite_alias(suite)) == suite);
  CHECK(parse_suite("G2-POP") == Suite::g2_pop);
  CHECK(parse_suite("g2-pop2") == std::nullopt);
}

TEST_CASE("a signature is valid for its own key, message and suite alone") {
  const Suite suite = each_suite();
  Seeded random;
  const auto key = seeded_key(random, suite);
  const VerifyItem item = signed_item(key, bytes_of("toll"));
  CHECK(bls::verify(item) == Verdict{true, Reason::unspecified, ""});
  CHECK(outcome(signed_item(key, {})) == "valid");
  CHECK(with(item, &VerifyItem::public_key, uncompressed(item.public_key)) == "valid");
  CHECK(with(item, &VerifyItem::signature, uncompressed(item.signature)) == "valid");
  CHECK(with(item, &VerifyItem::message, bytes_of("tolls")) == "mismatch");
  CHECK(with(item, &VerifyItem::public_key, negated(item.public_key)) == "mismatch");
  CHECK(with(item, &VerifyItem::signature, negated(item.signature)) == "mismatch");
  CHECK(with(item, &VerifyItem::signature, infinity_like(item.signature)) == "mismatch");

  for (const Suite other : ietf_suites()) {
    VerifyItem moved = item;
    moved.suite = suite_id(other);
    const Verdict verdict = bls::verify(moved);
    const bool swapped =
        suites::suite_info(other).signs_in_g1 != suites::suite_info(suite).signs_in_g1;
    CHECK(verdict.valid == (other == suite));
    CHECK((verdict.detail.find("The lengths fit a suite") != std::string::npos) == swapped);
  }
}

TEST_CASE("a caller's tag replaces the suite's") {
  Seeded random;
  const auto key = seeded_key(random, each_suite());
  VerifyItem item = signed_item(key, bytes_of("toll"));
  CHECK(with(item, &VerifyItem::dst, suite_id(key.suite())) == "valid");
  CHECK(with(item, &VerifyItem::dst, "mine") == "mismatch");
  const std::string long_tag(300, 't');
  item.signature = key.sign(bytes_of("toll"), long_tag);
  CHECK(with(item, &VerifyItem::dst, long_tag) == "valid");
  CHECK(with(item, &VerifyItem::dst, hash::fitting_tag(long_tag, hash::Function::sha256)) ==
        "valid");
  CHECK(with(item, &VerifyItem::dst, long_tag + "t") == "mismatch");
  item.signature = key.sign(bytes_of("toll"), "mine");
  CHECK(outcome(item) == "mismatch");
  CHECK(with(item, &VerifyItem::dst, "mine") == "valid");
}

TEST_CASE("each malformed item has its own reason") {
  Seeded random;
  const VerifyItem item = signed_item(seeded_key(random, each_suite()), bytes_of("toll"));
  CHECK(with(item, &VerifyItem::suite, "") == "unknown_suite");
  CHECK(with(item, &VerifyItem::suite, "g3-pop") == "unknown_suite");
  CHECK(with(item, &VerifyItem::public_keys, std::vector<Bytes>{item.public_key}) ==
        "conflicting_fields");
  CHECK(with(item, &VerifyItem::messages, std::vector<Bytes>(1)) == "conflicting_fields");
  CHECK(with(item, &VerifyItem::public_key, Bytes{}) == "no_public_key");
  CHECK(with(item, &VerifyItem::message, std::nullopt) == "message_count");

  for (const auto field : {&VerifyItem::public_key, &VerifyItem::signature}) {
    const std::string name = field == &VerifyItem::signature ? "signature" : "public_key";
    const Bytes& good = item.*field;
    Bytes off_curve = uncompressed(good);
    off_curve.back() ^= 1;
    CHECK(with(item, field, Bytes(good.begin(), good.end() - 1)) == name + "_length");
    CHECK(with(item, field, Bytes(good.size(), 0x9f)) == name + "_encoding");
    CHECK(with(item, field, Bytes(good.size(), 0x00)) == name + "_encoding");
    CHECK(with(item, field, off_curve) == name + "_not_on_curve");
    CHECK(with(item, field, plus_small_order(random, good)) == name + "_not_in_subgroup");
  }

  VerifyItem trivial = item;
  trivial.signature = infinity_like(item.signature);
  CHECK(with(trivial, &VerifyItem::public_key, infinity_like(item.public_key)) ==
        "public_key_infinity");
}

TEST_CASE("an aggregate is valid for exactly its keys and messages") {
  Seeded random;
  const auto keys = seeded_keys(random, each_suite(), 3);
  const std::vector<Bytes> messages{{1}, {}, {3}};
  const VerifyItem item = aggregate_item(keys, messages);
  CHECK(outcome(item) == "valid");
  CHECK(with(item, &VerifyItem::messages, std::vector<Bytes>{{3}, {}, {1}}) == "mismatch");
  CHECK(with(item, &VerifyItem::messages, std::vector<Bytes>{{1}}) == "message_count");
  CHECK(with(item, &VerifyItem::public_keys, std::vector<Bytes>{}) == "no_public_key");

  CHECK(with(item, &VerifyItem::public_keys,
             std::vector{item.public_keys[0], Bytes(2), Bytes(3)}) == "public_key_length");

  // The extra key would change nothing in the product.
  VerifyItem padded = item;
  padded.public_keys.push_back(infinity_like(item.public_keys[0]));
  padded.messages.push_back({4});
  CHECK(bls::verify(padded) == Verdict{false, Reason::public_key_infinity,
                                       "the public key at index 3 is the point at infinity"});
}

TEST_CASE("only the basic suites refuse a repeated message") {
  const Suite suite = each_suite();
  Seeded random;
  const auto keys = seeded_keys(random, suite, 3);
  const char* expected =
      variant_of(suite) == suites::Variant::basic ? "duplicate_messages" : "valid";
  CHECK(outcome(aggregate_item(keys, {{1}, {2}, {1}})) == expected);
  CHECK(outcome(aggregate_item(keys, {{1}})) == expected);
  CHECK(outcome(aggregate_item(std::span(keys).first(1), {{1}})) == "valid");
}

TEST_CASE("keys that cancel do not vouch for the signature at infinity") {
  const Suite suite = each_suite();
  Seeded random;
  VerifyItem item = aggregate_item(seeded_keys(random, suite, 1), {{1}});
  item.public_keys.push_back(negated(item.public_keys[0]));
  item.signature = infinity_like(item.signature);
  const std::array expected{"duplicate_messages", "mismatch", "public_key_infinity"};
  CHECK(outcome(item) == expected.at(static_cast<std::size_t>(variant_of(suite))));
}

TEST_CASE("a rogue key fails outside the pop suites, and has no proof inside them") {
  const Suite suite = each_suite();
  Seeded random;
  const auto victim = seeded_key(random, suite);
  const auto attacker = seeded_key(random, suite);
  const Bytes rogue = in_group_of(victim.public_key(), [&]<class P>(P) {
    return P::encoded(P::decoded(attacker.public_key()) - P::decoded(victim.public_key()));
  });
  VerifyItem forged = signed_item(attacker, {1});
  forged.public_key.clear();
  forged.public_keys = {victim.public_key(), rogue};
  if (variant_of(suite) == suites::Variant::possession) {
    CHECK_FALSE(bls::verify_possession(suite, rogue, attacker.prove_possession()).valid);
  } else {
    CHECK_FALSE(bls::verify(forged).valid);
  }
}

TEST_CASE("aggregation takes any number of signatures, and names a bad one") {
  Seeded random;
  const Bytes one = seeded_key(random, Suite::g1_basic).sign({});
  CHECK(bls::aggregate(Suite::g1_basic, std::array{uncompressed(one)}) == one);
  CHECK(bls::aggregate(Suite::g1_basic, std::vector{one, negated(one)}) == infinity_like(one));
  CHECK_THROWS_AS(bls::aggregate(Suite::g1_basic, {}), std::invalid_argument);

  std::vector<Bytes> many(1030, infinity_like(one));
  many.front() = many.back() = one;
  many[1] = negated(one);
  CHECK(bls::aggregate(Suite::g1_basic, many) == one);
  many[1027] = plus_small_order(random, one);
  CHECK_THROWS_WITH(bls::aggregate(Suite::g1_basic, many),
                    "the signature at index 1027 is on the curve, but not in the prime-order "
                    "subgroup");
}

TEST_CASE("a proof of possession takes one key of a pop suite, and nothing else") {
  Seeded random;
  const auto key = seeded_key(random, Suite::g2_pop);
  const VerifyItem item{
      .suite = "g2-pop", .public_key = key.public_key(), .proof = key.prove_possession()};
  CHECK(outcome(item) == "valid");
  CHECK(with(item, &VerifyItem::dst, "BLS_POP_BLS12381G2_XMD:SHA-256_SSWU_RO_POP_") == "valid");
  CHECK(with(item, &VerifyItem::proof, Bytes{}) == "signature_length");
  CHECK(with(item, &VerifyItem::public_key, Bytes{}) == "no_public_key");
  CHECK(with(item, &VerifyItem::message, Bytes{}) == "conflicting_fields");
  CHECK(with(item, &VerifyItem::messages, std::vector<Bytes>(1)) == "conflicting_fields");
  CHECK(with(item, &VerifyItem::signature, key.sign({})) == "conflicting_fields");
  CHECK(with(item, &VerifyItem::public_keys, std::vector<Bytes>{key.public_key()}) ==
        "conflicting_fields");
  for (const char* suite : {"g2-basic", "g2-aug", "rsa", "bb", "scott"})
    CHECK(with(item, &VerifyItem::suite, suite) == "conflicting_fields");

  VerifyItem signature = item;
  signature.proof = key.sign(key.public_key());
  CHECK(with(signature, &VerifyItem::dst, suite_id(Suite::g2_pop)) == "conflicting_fields");
}

}  // namespace pairgate::test
