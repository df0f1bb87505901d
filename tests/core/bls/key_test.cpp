#include "core/support/items.hpp"
#include "support/hex.hpp"

namespace pairgate::test {
namespace {

using bls::SecretKey;

Bytes secret_of(const SecretKey& key) { return {key.bytes().begin(), key.bytes().end()}; }

Bytes big_endian(const mpz_class& number) {
  Bytes bytes(32);
  kernels::to_big_endian(bytes, to_limbs<kernels::Limbs<4>>(number));
  return bytes;
}

}  // namespace

TEST_CASE("secrets are big-endian: the public key of 00…01 is the generator") {
  using P1 = Points<bls12_381::G1>;
  using P2 = Points<bls12_381::G2>;
  const Bytes one = big_endian(1);
  CHECK(SecretKey::from_bytes(Suite::g2_pop, one).public_key() == P1::encoded(P1::generator()));
  CHECK(SecretKey::from_bytes(Suite::g1_pop, one).public_key() == P2::encoded(P2::generator()));
}

TEST_CASE("a secret is 32 bytes, from 1 to r - 1") {
  const mpz_class r = to_mpz(bls12_381::Curve::r);
  CHECK(secret_of(SecretKey::from_bytes(Suite::g1_basic, big_endian(r - 1))) == big_endian(r - 1));
  for (const Bytes& bad :
       {big_endian(0), big_endian(r), big_endian(-1), Bytes(31, 1), Bytes(33, 1)}) {
    CHECK_THROWS_AS(SecretKey::from_bytes(Suite::g1_basic, bad), std::invalid_argument);
  }
}

TEST_CASE("a derived key depends on all its inputs, and on nothing else") {
  const Bytes ikm(32, 7);
  const Bytes base = secret_of(SecretKey::derive(Suite::g1_basic, ikm));
  CHECK(secret_of(SecretKey::derive(Suite::g2_pop, ikm)) == base);
  CHECK(secret_of(SecretKey::derive(Suite::g1_basic, Bytes(33, 7))) != base);
  CHECK(secret_of(SecretKey::derive(Suite::g1_basic, ikm, Bytes(1022))) != base);
  CHECK_THROWS_AS(SecretKey::derive(Suite::g1_basic, Bytes(31, 7)), std::invalid_argument);
  CHECK_THROWS_AS(SecretKey::derive(Suite::g1_basic, ikm, Bytes(1023)), std::invalid_argument);

  // HMAC pads its key with zeros, so these two salts are the same.
  const Bytes unsalted = secret_of(SecretKey::derive_with_salt(Suite::g1_basic, ikm, {}));
  CHECK(unsalted == secret_of(SecretKey::derive_with_salt(Suite::g1_basic, ikm, Bytes(32))));
  CHECK(unsalted != base);
}

TEST_CASE("generated keys differ") {
  CHECK(SecretKey::generate(Suite::g2_pop).public_key() !=
        SecretKey::generate(Suite::g2_pop).public_key());
}

TEST_CASE("signing a batch gives each message's own signature") {
  Seeded random;
  const SecretKey key = seeded_key(random, each_suite());
  std::vector<Bytes> messages(11);
  for (std::size_t i = 0; i < messages.size(); ++i) messages[i] = random.bytes(i);
  const auto signatures = key.sign_batch(messages, "tag");
  REQUIRE(signatures.size() == messages.size());
  for (std::size_t i = 0; i < messages.size(); ++i) {
    CHECK(signatures[i] == key.sign(messages[i], "tag"));
  }
  CHECK(key.sign_batch({}).empty());
}

TEST_CASE("a proof of possession is good for its key alone, and is no signature") {
  const Suite suite = GENERATE(Suite::g1_pop, Suite::g2_pop);
  Seeded random;
  const SecretKey key = seeded_key(random, suite);
  const Bytes& public_key = key.public_key();
  const Bytes proof = key.prove_possession();
  const auto result = [&](const Bytes& of, const Bytes& by) {
    return outcome(bls::verify_possession(suite, of, by));
  };
  CHECK(result(public_key, proof) == "valid");
  CHECK(result(uncompressed(public_key), proof) == "valid");
  CHECK(result(seeded_key(random, suite).public_key(), proof) == "mismatch");
  CHECK(result(public_key, key.sign(public_key)) == "mismatch");
  CHECK(result(infinity_like(public_key), infinity_like(proof)) == "public_key_infinity");
  CHECK(result(Bytes(5), proof) == "public_key_length");
  CHECK(outcome({std::string(suite_id(suite)), public_key, public_key, proof}) == "mismatch");
}

TEST_CASE("only the pop suites have proofs of possession") {
  const SecretKey key = SecretKey::generate(GENERATE(Suite::g1_basic, Suite::g2_aug));
  CHECK_THROWS_AS(key.prove_possession(), std::invalid_argument);
  CHECK_THROWS_AS(bls::verify_possession(key.suite(), key.public_key(), {}), std::invalid_argument);
}

}  // namespace pairgate::test
