#include <openssl/core_names.h>
#include <openssl/param_build.h>
#include <openssl/x509.h>

#include "base/packing.hpp"
#include "blind/blind_rsa.hpp"
#include "core/support/numbers.hpp"
#include "core/support/pieces.hpp"
#include "ibe/boneh_franklin.hpp"
#include "ibe/timelock.hpp"
#include "openssl/sha256.hpp"
#include "support/catch.hpp"
#include "support/hex.hpp"
#include "support/vectors.hpp"

namespace pairgate::test {
namespace {

using Json = nlohmann::json;

Bytes field(const Json& vector, const char* name) {
  return from_hex(vector.at(name).get<std::string>());
}
mpz_class number(const Json& vector, const char* name) {
  return mpz_class(vector.at(name).get<std::string>(), 16);
}

mpz_class inverse(const mpz_class& a, const mpz_class& modulus) {
  mpz_class out;
  REQUIRE(mpz_invert(out.get_mpz_t(), a.get_mpz_t(), modulus.get_mpz_t()) != 0);
  return out;
}

Bytes big_endian(const mpz_class& value) {
  const std::string digits = value.get_str(16);
  return from_hex((digits.size() % 2 == 0 ? "" : "0") + digits);
}

// The secret and the public key, in DER.
std::pair<Bytes, Bytes> rsa_key(const Json& vector) {
  const mpz_class p = number(vector, "p");
  const mpz_class q = number(vector, "q");
  const mpz_class d = number(vector, "d");
  const std::vector<std::pair<const char*, mpz_class>> parts{
      {OSSL_PKEY_PARAM_RSA_N, number(vector, "n")},
      {OSSL_PKEY_PARAM_RSA_E, number(vector, "e")},
      {OSSL_PKEY_PARAM_RSA_D, d},
      {OSSL_PKEY_PARAM_RSA_FACTOR1, p},
      {OSSL_PKEY_PARAM_RSA_FACTOR2, q},
      {OSSL_PKEY_PARAM_RSA_EXPONENT1, d % (p - 1)},
      {OSSL_PKEY_PARAM_RSA_EXPONENT2, d % (q - 1)},
      {OSSL_PKEY_PARAM_RSA_COEFFICIENT1, inverse(q, p)}};
  const openssl::Owned<OSSL_PARAM_BLD, OSSL_PARAM_BLD_free> builder(OSSL_PARAM_BLD_new());
  std::vector<rsa::Number> numbers;
  for (const auto& [name, value] : parts) {
    const Bytes bytes = big_endian(value);
    numbers.emplace_back(BN_bin2bn(bytes.data(), static_cast<int>(bytes.size()), nullptr));
    REQUIRE(OSSL_PARAM_BLD_push_BN(builder.get(), name, numbers.back().get()) == 1);
  }
  const openssl::Owned<OSSL_PARAM, OSSL_PARAM_free> parameters(
      OSSL_PARAM_BLD_to_param(builder.get()));
  const rsa::KeyContext context(EVP_PKEY_CTX_new_from_name(nullptr, "RSA", nullptr));
  EVP_PKEY* made = nullptr;
  REQUIRE(EVP_PKEY_fromdata_init(context.get()) == 1);
  REQUIRE(EVP_PKEY_fromdata(context.get(), &made, EVP_PKEY_KEYPAIR, parameters.get()) == 1);
  const rsa::Key key(made);
  const auto encoded = [&](auto encode) {
    Bytes out(4096);
    unsigned char* next = out.data();
    out.resize(encode(made, &next));
    return out;
  };
  return {encoded(i2d_PrivateKey), encoded(i2d_PUBKEY)};
}

timelock::Chain chain_of(const Json& facts) {
  return {facts.at("scheme"),       field(facts, "public_key"),   facts.at("period"),
          facts.at("genesis_time"), field(facts, "genesis_seed"), facts.at("beacon_id")};
}

Bytes unlock(ByteView file, const Bytes& signature) {
  return filtered(
      file, [&](const auto& in, const ByteWriter& out) { timelock::decrypt(signature, in, out); },
      13);
}

}  // namespace

TEST_CASE("RFC 9474: each step gives the published value") {
  for (const Json& vector : vector_cases("rfc9474.jsonl")) {
    CAPTURE(vector["id"]);
    const auto [secret, encoding] = rsa_key(vector);
    const rsa::PublicKey key(encoding);
    const Bytes message = field(vector, "prepared_msg");
    const Bytes salt = field(vector, "salt");
    const Bytes r = big_endian(inverse(number(vector, "inv"), number(vector, "n")));
    const std::vector<blind::RsaBlinding> blinding{
        {message, {salt.begin(), salt.end()}, {r.begin(), r.end()}}};

    const Bytes blinded = blind::rsa_blind(key, blinding).at(0);
    CHECK(blinded == field(vector, "blinded_msg"));
    const Bytes reply = blind::rsa_scheme().sign(secret, std::array{ByteView(blinded)}).at(0);
    CHECK(reply == field(vector, "blind_sig"));
    const Bytes signature = blind::rsa_unblind(key, blinding, std::array{ByteView(reply)}).at(0);
    CHECK(signature == field(vector, "sig"));
    CHECK(key.verifies(message, signature, salt.size()));
    CHECK(key.verifies(message, signature) == (salt.size() == 48));
  }
}

TEST_CASE("real timelock files open, and encryption gives their U, V and W") {
  for (const Json& vector : vector_cases("tlock.jsonl")) {
    CAPTURE(vector["id"]);
    const Bytes file = bytes_of(vector["armored"].get<std::string>());
    if (!vector["valid"].get<bool>()) {
      CHECK_THROWS_AS(unlock(file, field(vector, "signature")), DecryptionError);
      continue;
    }
    CHECK(unlock(file, field(vector, "signature")) == field(vector, "plaintext"));

    Bytes round;
    put_number(round, vector["round"].get<std::uint64_t>(), 8);
    const auto identity = openssl::Sha256().add(round).finish();
    const Bytes master = field(vector, "public_key");
    const ibe::Target target{
        master.size() == 96 ? Suite::g1_basic : Suite::g2_basic,
        vector["scheme"] == "bls-unchained-on-g1" ? suite_id(Suite::g2_basic) : "", master,
        identity};
    const Json& steps = vector["steps"];
    CHECK(to_hex(ibe::wrap(target, field(steps, "file_key"), field(steps, "sigma"))) ==
          steps["U"].get<std::string>() + steps["V"].get<std::string>() +
              steps["W"].get<std::string>());
  }
}

TEST_CASE("what is locked to a real chain opens with its real beacon") {
  for (const Json& chains : vector_cases("drand_chains.json")) {
    CHECK(timelock::quicknet().hash() == field(chains["quicknet"], "chain_hash"));
    for (const Json& facts : chains) CHECK(chain_of(facts).hash() == field(facts, "chain_hash"));

    std::size_t opened = 0;
    for (const Json& beacon : vector_cases("drand_beacons.jsonl")) {
      if (beacon["chain"].is_null() || !beacon["valid"].get<bool>()) continue;
      CAPTURE(beacon["id"]);
      const timelock::Chain chain = chain_of(chains[beacon["chain"].get<std::string>()]);
      const auto lock = [&] {
        return filtered(Bytes{1, 2, 3}, [&](const auto& in, const ByteWriter& out) {
          timelock::encrypt(chain, beacon["round"], timelock::Form::binary, in, out);
        });
      };
      if (chain.scheme == "pedersen-bls-chained" || chain.scheme.starts_with("bls-bn254")) {
        CHECK_THROWS_AS(lock(), std::invalid_argument);
      } else {
        CHECK(unlock(lock(), field(beacon, "signature")) == Bytes{1, 2, 3});
        ++opened;
      }
    }
    CHECK(opened >= 3);
  }
}

}  // namespace pairgate::test
