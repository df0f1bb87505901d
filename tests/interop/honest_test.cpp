// What one library makes, the other makes too, and accepts.
#include <cstdlib>

#include "agreement.hpp"
#include "support/catch.hpp"
#include "support/ietf_suites.hpp"

namespace pairgate::test {
namespace {

// Empty, and either side of SHA-256's padding and block boundaries. There are more than eight, so
// that a batch fills the lanes once and then leaves some empty.
std::vector<Bytes> messages_of_awkward_lengths(Seeded& random) {
  std::vector<Bytes> messages;
  for (const std::size_t length : {0, 1, 8, 9, 31, 32, 55, 56, 63, 64, 65, 256, 5000})
    messages.push_back(random.bytes(length));
  return messages;
}

TEST_CASE("the kernel under test is the one that was asked for") {
  const char* wanted = std::getenv("PAIRGATE_KERNEL");  // NOLINT(concurrency-mt-unsafe)
  CHECK(std::string(kernel_name()) == (wanted ? wanted : "set PAIRGATE_KERNEL, as ./dev does"));
}

TEST_CASE("both derive the same keys") {
  const Suite suite = GENERATE(from_range(ietf_suites()));
  Seeded random;
  for (const std::size_t length : {32, 33, 64, 200}) {
    const Bytes ikm = random.bytes(length);
    const Bytes info = random.bytes(length - 32);
    const Bytes salt = random.bytes(length / 2);
    CAPTURE(suite_alias(suite), length);
    CHECK(to_hex(bls::SecretKey::derive(suite, ikm, info).bytes()) ==
          blst().ask("scheme", suite, "derive", ikm, info));
    CHECK(to_hex(bls::SecretKey::derive_with_salt(suite, ikm, salt, info).bytes()) ==
          blst().ask("scheme", suite, "derive_with_salt", ikm, salt, info));
  }
}

TEST_CASE("both turn a secret into the same public key and signature") {
  const Suite suite = GENERATE(from_range(ietf_suites()));
  Seeded random;
  std::vector<Bytes> secrets{
      from_hex("0000000000000000000000000000000000000000000000000000000000000001"),
      // The curve's seed z and its square, where a scalar's endomorphism digits roll over.
      from_hex("000000000000000000000000000000000000000000000000d201000000010000"),
      from_hex("00000000000000000000000000000000ac45a4010001a4020000000100000000"),
      // r - 1
      from_hex("73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000000")};
  while (secrets.size() < 16) {
    Bytes& secret = secrets.emplace_back(random.runs(32));
    secret.front() &= 0x3f;  // below r
    secret.back() |= 1;      // above 0
  }
  for (const Bytes& secret : secrets) {
    CAPTURE(suite_alias(suite), to_hex(secret));
    const auto key = bls::SecretKey::from_bytes(suite, secret);
    CHECK(to_hex(key.public_key()) == blst().ask("scheme", suite, "public_key", secret));
    CHECK(to_hex(key.sign(secret)) == to_hex(blst_sign(key, secret)));
  }
}

TEST_CASE("each accepts the other's signatures, under any domain tag") {
  const Suite suite = GENERATE(from_range(ietf_suites()));
  // RFC 9380 hashes a tag that is longer than 255 bytes.
  const std::string dst =
      GENERATE(std::string(), "EXAMPLE-V01", std::string(255, 'a'), std::string(256, 'b'));
  CAPTURE(suite_alias(suite), dst);
  Seeded random;
  const auto key = random_key(suite, random);
  const std::vector<Bytes> messages = messages_of_awkward_lengths(random);
  const std::vector<Bytes> ours = key.sign_batch(messages, dst);
  REQUIRE(ours.size() == messages.size());

  std::vector<Case> cases;
  for (std::size_t i = 0; i < messages.size(); ++i) {
    // Signing is deterministic, so one signature is both ours and theirs.
    const Bytes theirs = blst_sign(key, messages[i], dst);
    CHECK(to_hex(ours[i]) == to_hex(theirs));
    CHECK(to_hex(key.sign(messages[i], dst)) == to_hex(theirs));
    cases.push_back({std::to_string(messages[i].size()) + " bytes",
                     {std::string(suite_alias(suite)), key.public_key(), messages[i], theirs, dst},
                     "valid"});
  }
  check_agreement(cases);
}

TEST_CASE("both accept uncompressed points") {
  Seeded random;
  std::vector<Case> cases;
  for (const Suite suite : ietf_suites()) {
    VerifyItem item = signed_item(random_key(suite, random), random.bytes(32));
    const Bytes compressed_key = item.public_key;
    item.public_key = uncompressed(item.public_key);
    cases.push_back({"key", item, "valid"});
    item.signature = uncompressed(item.signature);
    cases.push_back({"key and signature", item, "valid"});
    item.public_key = compressed_key;
    cases.push_back({"signature", item, "valid"});
  }
  check_agreement(cases);
}

TEST_CASE("each accepts the other's proofs of possession, and nothing else as one") {
  const Suite suite = GENERATE(Suite::g1_pop, Suite::g2_pop);
  Seeded random;
  const auto key = random_key(suite, random);
  const Bytes proof = blst().ask_bytes("scheme", suite, "prove_possession", key.bytes());
  CHECK(to_hex(key.prove_possession()) == to_hex(proof));

  const auto check = [&](const Bytes& public_key, const Bytes& candidate, const char* expected) {
    CAPTURE(suite_alias(suite), to_hex(public_key), to_hex(candidate));
    CHECK(outcome(bls::verify_possession(suite, public_key, candidate)) == expected);
    CHECK(blst().ask("scheme", suite, "verify_possession", public_key, candidate) == expected);
  };
  check(key.public_key(), proof, "valid");
  check(uncompressed(key.public_key()), uncompressed(proof), "valid");
  check(random_key(suite, random).public_key(), proof, "mismatch");
  check(key.public_key(), key.sign(key.public_key()), "mismatch");
  check(key.public_key(), blst().ask_bytes("point", "outside_subgroup", proof),
        "signature_not_in_subgroup");
}

// Signatures by blst, summed by both.
VerifyItem aggregate_of(Suite suite, const std::vector<Bytes>& messages, Seeded& random) {
  VerifyItem item{.suite = std::string(suite_alias(suite)), .messages = messages};
  std::vector<Bytes> signatures;
  for (const Bytes& message : messages) {
    const auto key = random_key(suite, random);
    item.public_keys.push_back(key.public_key());
    signatures.push_back(blst_sign(key, message));
  }
  item.signature = bls::aggregate(suite, signatures);
  CHECK(to_hex(item.signature) == blst().ask("scheme", suite, "aggregate", signatures));
  return item;
}

TEST_CASE("both make and verify aggregates alike") {
  const Suite suite = GENERATE(from_range(ietf_suites()));
  const std::size_t count = GENERATE(2, 9, 17);
  CAPTURE(count);
  Seeded random;
  std::vector<Bytes> messages(count);
  for (Bytes& message : messages) message = random.bytes(32);
  const VerifyItem distinct = aggregate_of(suite, messages, random);
  VerifyItem shared = aggregate_of(suite, std::vector(count, messages[0]), random);

  const bool basic = suite == Suite::g1_basic || suite == Suite::g2_basic;
  const auto unless_basic = [&](const char* usual) { return basic ? "duplicate_messages" : usual; };
  std::vector<Case> cases{{"distinct messages", distinct, "valid"},
                          {"a message listed for each key", shared, unless_basic("valid")}};
  shared.messages.clear();
  shared.message = messages[0];
  cases.push_back({"one message", shared, unless_basic("valid")});
  shared.public_keys.back() = distinct.public_keys.back();
  cases.push_back({"one message, a key replaced", shared, unless_basic("mismatch")});

  VerifyItem swapped = distinct;
  std::swap(swapped.messages.front(), swapped.messages.back());
  cases.push_back({"two messages swapped", swapped, "mismatch"});
  VerifyItem fewer = distinct;
  fewer.public_keys.pop_back();
  fewer.messages.pop_back();
  cases.push_back({"a signer left out", fewer, "mismatch"});
  check_agreement(cases);
}

}  // namespace
}  // namespace pairgate::test
