// A blind signature is a plain multiple, and a finished token is an ordinary signature.
#include "agreement.hpp"
#include "blind/blind.hpp"
#include "pairgate/wallet.hpp"
#include "server_process/server_process.hpp"
#include "support/catch.hpp"

namespace pairgate::test {
namespace {

std::vector<Bytes> blinded_points(const bls::SecretKey& key, std::size_t count, Seeded& random) {
  blind::Drafts drafts(count);
  for (blind::Draft& draft : drafts) {
    std::copy_n(random.bytes(32).begin(), 32, draft.message.begin());
    std::copy_n(random.runs(32).begin(), 32, draft.seed.begin());
  }
  const blind::Scheme& scheme = blind::bls_scheme();
  return scheme.blind(
      {.verifying = key.public_key(), .unblinding = scheme.unblinding_key(key.bytes())}, drafts);
}

// End to end, as the peer gives them.
std::string blind_signatures(const bls::SecretKey& key, const std::vector<Bytes>& points) {
  const std::vector<ByteView> views(points.begin(), points.end());
  std::string all;
  for (const Bytes& each : blind::bls_scheme().sign(key.bytes(), views)) all += to_hex(each);
  return all;
}

TEST_CASE("blst verifies a wallet's tokens, and refuses changed ones") {
  const std::string dst = GENERATE(std::string(), "EXAMPLE-TOKENS-V01");
  CAPTURE(dst);
  const ServerProcess server;
  const Client client({.server = server.address(), .insecure = true});
  REQUIRE(client.server_info().kernel == std::string(kernel_name()));
  client.create_key("tickets", KeyPurpose::token, Suite::g1_basic, dst);
  const Bytes other_key =
      client.create_key("others", KeyPurpose::token, Suite::g1_basic, dst).versions[0].public_key;

  // Enough to fill the lanes twice, and then leave some empty.
  constexpr std::size_t count = 19;
  const ScratchFolder folder;
  Wallet wallet(folder.path() / "wallet.db");
  REQUIRE(wallet.issue(client, "tickets", count) == count);
  const TokenKey key = wallet.token_keys().keys.at(0);
  REQUIRE(key.key_name == "tickets");
  const std::vector<Token> tokens = wallet.take_many("tickets", count);
  REQUIRE(tokens.size() == count);

  std::vector<Case> cases;
  for (std::size_t i = 0; i < count; ++i) {
    CHECK(tokens[i].signature.size() == 48);
    const VerifyItem item{"g1-basic", key.public_key, tokens[i].message, tokens[i].signature, dst};
    const auto changed = [&](const char* name, const char* expected) -> VerifyItem& {
      return cases.emplace_back(Case{name, item, expected}).item;
    };
    cases.push_back({"as issued", item, "valid"});
    Bytes message = tokens[i].message;
    message.at(i) ^= 1;
    changed("a bit of the message", "mismatch").message = message;
    changed("a bit of the signature", "").signature.at(i + 1) ^= 1;
    changed("another token's signature", "mismatch").signature = tokens[(i + 1) % count].signature;
    changed("another key", "mismatch").public_key = other_key;
  }
  check_agreement(cases);
}

TEST_CASE("both make the same blind signatures") {
  Seeded random;
  // Either side of the lanes' width, and the benchmark's batch.
  for (const std::size_t count : {1, 7, 8, 9, 1024}) {
    CAPTURE(count);
    const auto key = random_key(Suite::g1_basic, random);
    const std::vector<Bytes> points = blinded_points(key, count, random);
    CHECK(blind_signatures(key, points) == blst().ask("blind_sign", key.bytes(), points));
  }
}

TEST_CASE("neither signs a blinded point that is outside the subgroup, or infinity") {
  Seeded random;
  const auto key = random_key(Suite::g1_basic, random);
  const std::vector<Bytes> sound = blinded_points(key, 9, random);
  Bytes infinity(48);
  infinity[0] = 0xc0;
  for (std::size_t i = 0; i < sound.size(); ++i) {
    for (const Bytes& bad : {blst().ask_bytes("point", "outside_subgroup", sound[i]), infinity}) {
      CAPTURE(i, to_hex(bad));
      std::vector<Bytes> points = sound;
      points[i] = bad;
      CHECK(blst().ask("blind_sign", key.bytes(), points) == "refused");
      CHECK_THROWS_AS(blind_signatures(key, points), blind::BadValue);
    }
  }
}

}  // namespace
}  // namespace pairgate::test
