#include "agreement.hpp"

#include "support/catch.hpp"

namespace pairgate::test {

BlstPeer& blst() {
  static BlstPeer peer;
  return peer;
}

std::string outcome(const Verdict& verdict) {
  return verdict.valid ? "valid" : std::string(reason_name(verdict.reason));
}

bls::SecretKey random_key(Suite suite, Seeded& random) {
  return bls::SecretKey::derive(suite, random.bytes(32));
}

Bytes blst_sign(const bls::SecretKey& key, ByteView message, std::string_view dst) {
  return blst().ask_bytes("scheme", key.suite(), "sign", key.bytes(), message, bytes_of(dst));
}

Bytes uncompressed(ByteView point) { return blst().ask_bytes("point", "uncompressed", point); }

VerifyItem signed_item(const bls::SecretKey& key, const Bytes& message) {
  return {.suite = std::string(suite_id(key.suite())),
          .public_key = key.public_key(),
          .message = message,
          .signature = key.sign(message)};
}

void check_agreement(const std::vector<Case>& cases) {
  std::vector<VerifyItem> items;
  items.reserve(cases.size());
  for (const Case& each : cases) items.push_back(each.item);
  const std::vector<Verdict> batch = bls::Verifier().verify_batch(items);
  REQUIRE(batch.size() == cases.size());

  for (std::size_t i = 0; i < cases.size(); ++i) {
    const auto& [name, item, expected] = cases[i];
    CAPTURE(name, item.suite, to_hex(item.public_key), to_hex(item.signature));
    const std::string theirs = blst().verify(item);
    if (expected.empty()) {
      CHECK(theirs != "valid");
    } else {
      CHECK(theirs == expected);
    }
    CHECK(outcome(bls::verify(item)) == theirs);
    CHECK(outcome(batch[i]) == theirs);
  }
}

}  // namespace pairgate::test
