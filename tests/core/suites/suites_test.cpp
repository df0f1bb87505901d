// What every suite does, on each served curve.
#include "blind/blind.hpp"
#include "bls/verifier.hpp"
#include "core/support/curves.hpp"
#include "core/support/engines.hpp"
#include "core/support/items.hpp"
#include "pairgate/ibe.hpp"
#include "suites/key_form.hpp"
#include "support/hex.hpp"

namespace pairgate::test {
namespace {

Suite each_suite_for(KeyPurpose purpose) {
  return GENERATE_COPY(
      filter([=](Suite suite) { return suite != Suite::rsa && suite_serves(suite, purpose); },
             from_range(all_suites().begin(), all_suites().end())));
}

Suite each_bls_suite() { return GENERATE(from_range(bls_suites().begin(), bls_suites().end())); }

}  // namespace

TEST_CASE("a suite is found by both its names") {
  for (const Suite suite : all_suites()) {
    CHECK(parse_suite(suite_id(suite)) == suite);
    CHECK(parse_suite(suite_alias(suite)) == suite);
  }
  CHECK(suite_curve(Suite::alt_bn128_keccak) == "alt-bn128");
}

TEST_CASE("a signature holds for its own key, message, tag and suite, and for no other") {
  const Suite suite = each_suite_for(KeyPurpose::sign);
  CAPTURE(suite_alias(suite));
  Seeded random;
  const auto key = seeded_key(random, suite);
  const VerifyItem good = signed_item(key, bytes_of("message"));
  CHECK(key.sign_batch(std::vector(9, good.message.value_or(Bytes()))) ==
        std::vector(9, good.signature));
  std::vector items(6, good);
  items[1].message = bytes_of("massage");
  items[2].public_key = seeded_key(random, suite).public_key();
  items[3].dst = items[4].dst = std::string(300, 't');
  items[4].signature = key.sign(good.message.value_or(Bytes()), items[4].dst);
  items[5].signature.pop_back();
  const std::array expected{"valid",    "mismatch", "mismatch",
                            "mismatch", "valid",    "signature_length"};
  for (const Suite other : all_suites()) {
    if (other == suite) continue;
    items.push_back(good);
    items.back().suite = suite_alias(other);
  }
  const std::vector<Verdict> verdicts = bls::Verifier().verify_batch(items);
  for (std::size_t i = 0; i < items.size(); ++i) {
    CAPTURE(i, items[i].suite);
    if (i < expected.size()) CHECK(outcome(verdicts[i]) == expected[i]);
    if (i >= expected.size()) CHECK_FALSE(verdicts[i].valid);
  }
}

TEST_CASE("a large batch on the other served curves names its bad items, on every kernel") {
  const Suite suite =
      GENERATE(Suite::alt_bn128_g1_basic, Suite::alt_bn128_g2_pop, Suite::bls24_509_g1_basic);
  Seeded random;
  const auto key = seeded_key(random, suite);
  const suites::SuiteInfo& info = suites::suite_info(suite);
  // Enough for the subgroup check in rounds. The repeats are hashed once.
  const std::array good{signed_item(key, {1}), signed_item(key, {2}), signed_item(key, {3})};
  std::vector<VerifyItem> items;
  while (items.size() < 203) items.push_back(good[random.below(3)]);
  info.with_groups([&](const auto& group, const auto& /*keys*/) {
    for (VerifyItem& item : items)
      item.signature = group.encoding(point_of(group, item.signature), curve::Form::uncompressed);
  });
  std::vector<std::string> expected(items.size(), "valid");
  items[5].message = Bytes{4};
  expected[5] = "mismatch";
  if (suite == Suite::bls24_509_g1_basic && GENERATE(true, false)) {
    const auto& group = info.curve().g1;
    // (-1, 0) has order 2. The generator's y and its negative's add up to p.
    const auto y_of = [&](const engines::G1Point& p) {
      return number_of(ByteView(group.encoding(p, curve::Form::uncompressed)).last(64));
    };
    Bytes two =
        bytes_of_number(y_of(group.generator()) + y_of(group.negate(group.generator())) - 1, 64);
    two.resize(128);
    items[9].signature =
        group.encoding(group.add(point_of(group, two), point_of(group, items[9].signature)));
    items[10].signature = two;
    expected[9] = expected[10] = "signature_not_in_subgroup";
  }
  const auto check = [&](bls::EngineVerifier&& verifier) {
    std::vector<std::string> outcomes;
    for (const Verdict& verdict : std::move(verifier).verify(items))
      outcomes.push_back(outcome(verdict));
    CHECK(outcomes == expected);
  };
  check(bls::EngineVerifier());
  check(bls::EngineVerifier(engines::portable_engine<curve::AltBn128>(),
                            engines::portable_engine<curve::Bls24_509>()));
#ifdef PAIRGATE_PLAIN_ENGINES
  check(bls::EngineVerifier(plain_lanes_engine<curve::AltBn128>(),
                            plain_lanes_engine<curve::Bls24_509>()));
#endif
}

TEST_CASE("aggregates and multi-signatures hold in every BLS suite") {
  const Suite suite = each_bls_suite();
  CAPTURE(suite_alias(suite));
  Seeded random;
  const std::array keys{seeded_key(random, suite), seeded_key(random, suite)};
  CHECK(outcome(aggregate_item(keys, {{1}, {2}})) == "valid");
  const suites::SuiteInfo& info = suites::suite_info(suite);
  const Bytes& key = keys[0].public_key();
  const auto in_form = [&](curve::Form form) {
    return info.with_groups([&](const auto& /*signatures*/, const auto& group) {
      return group.encoding(group.parse_vartime(key).value, form);
    });
  };
  CHECK(suites::standard_key(suite, in_form(curve::Form::compressed)) == key);
  CHECK(suites::standard_key(suite, in_form(curve::Form::uncompressed)) == key);
  CHECK(suites::standard_key(suite, Bytes(5)) == Bytes(5));
  if (info.variant == suites::Variant::possession) {
    CHECK(bls::verify_possession(suite, key, keys[0].prove_possession()).valid);
    VerifyItem padded = aggregate_item(std::span(keys).last(1), {{2}});
    padded.message.reset();
    padded.messages = {{2}, {1}, {1}};
    padded.public_keys.push_back(key);
    padded.public_keys.push_back(
        info.with_groups([&](const auto& /*signatures*/, const auto& group) {
          return group.encoding(group.negate(group.parse_vartime(key).value));
        }));
    CHECK(outcome(padded) == "public_key_infinity");
  }

  const auto single = [&](std::uint8_t byte) {
    return bls::MultiSignature{{{byte}}, keys[0].sign(Bytes{byte})};
  };
  const bls::MultiSignature two = bls::combine(suite, std::array{single(1), single(2)});
  const bls::MultiSignature three = bls::combine(suite, std::array{single(3), two});
  CHECK_THROWS_AS(bls::combine(suite, std::array{three, single(2)}), InputError);

  const VerifyItem good{.suite = std::string(suite_alias(suite)),
                        .public_key = keys[0].public_key(),
                        .signature = three.signature,
                        .messages = three.messages};
  std::vector items(7, good);
  std::swap(items[1].messages[0], items[1].messages[2]);
  items[2].messages.pop_back();
  items[3].messages[1] = {9};
  items[4].public_key = keys[1].public_key();
  items[5].messages.push_back({1});
  items[5].signature = bls::aggregate(suite, std::array{three.signature, single(1).signature});
  items[6] = signed_item(keys[0], {3});
  std::vector<std::string> outcomes;
  for (const Verdict& verdict : bls::Verifier().verify_batch(items))
    outcomes.push_back(outcome(verdict));
  CHECK(outcomes == std::vector<std::string>{"valid", "valid", "mismatch", "mismatch", "mismatch",
                                             "duplicate_messages", "valid"});
}

TEST_CASE("a blind signature is the ordinary one, on each curve") {
  const Suite suite = each_suite_for(KeyPurpose::token);
  Seeded random;
  const auto key = seeded_key(random, suite);
  const blind::Scheme& scheme = blind::scheme(suite);
  const blind::PublicKey published{suite, "", key.public_key(), scheme.unblinding_key(key.bytes())};
  const std::vector<blind::Draft> drafts{{{1}, {2}}, {{1}, {3}}, {{4}, {5}}};
  const std::vector<Bytes> blinded = blind::blind(published, drafts);
  CHECK(blinded[0] != blinded[1]);
  const std::vector<ByteView> views(blinded.begin(), blinded.end());
  CHECK(blind::finish(published, drafts, scheme.sign(key.bytes(), views))[2] ==
        key.sign(drafts[2].message));
  CHECK_THROWS(
      blind::finish(published, drafts, scheme.sign(seeded_key(random, suite).bytes(), views)));
  const auto& group = suites::suite_info(suite).curve().g1;
  CHECK_THROWS_AS(scheme.sign(key.bytes(), std::array<ByteView, 1>{group.encoding(group.sum({}))}),
                  blind::BadValue);
}

TEST_CASE("a ciphertext opens for its identity alone, on each curve") {
  const Suite suite = each_suite_for(KeyPurpose::ibe);
  Seeded random;
  const auto key = seeded_key(random, suite);
  const ibe::MasterKey master{"names", 1, suite, "", key.public_key()};
  const ibe::IdentityKey ann(master, "ann", key.sign(bytes_of("ann")));
  Bytes ciphertext = ibe::encrypt(master, "ann", bytes_of("hello"));
  CHECK(ibe::decrypt(ibe::IdentityKey::decode(ann.encoding()), ciphertext) == bytes_of("hello"));
  CHECK_THROWS_AS(ibe::decrypt({master, "bob", key.sign(bytes_of("bob"))}, ciphertext),
                  DecryptionError);
  CHECK_THROWS_AS(ibe::IdentityKey(master, "bob", ann.secret()), std::invalid_argument);
  ciphertext[50] ^= 1;
  CHECK_THROWS_AS(ibe::decrypt(ann, ciphertext), DecryptionError);
}

}  // namespace pairgate::test
