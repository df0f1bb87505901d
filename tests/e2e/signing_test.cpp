#include <algorithm>
#include <future>

#include "pairgate/v1/keys.pb.h"
#include "raw_client.hpp"
#include "secure_server.hpp"
#include "support/catch.hpp"
#include "support/ietf_suites.hpp"
#include "support/streaming.hpp"

namespace pairgate::test {
namespace {

VerifyItem by_name(const std::string& name, const Bytes& message, const Bytes& signature,
                   std::uint32_t version = 0) {
  return {.message = message, .signature = signature, .key_name = name, .key_version = version};
}

// Runs action(0), action(1) and so on at the same time.
template <class Action>
auto all_at_once(std::size_t count, Action action) {
  std::vector<std::future<decltype(action(0))>> calls;
  calls.reserve(count);
  for (std::size_t i = 0; i < count; ++i)
    calls.push_back(std::async(std::launch::async, action, i));
  std::vector<decltype(action(0))> results;
  results.reserve(count);
  for (auto& call : calls) results.push_back(call.get());
  return results;
}

TEST_CASE_METHOD(SecureServer, "a stored key signs as the library does, in every suite") {
  std::vector<Bytes> messages(20);
  for (std::size_t i = 1; i < messages.size(); ++i) messages[i] = numbered_message(i);
  std::size_t number = 0;
  for (const Suite suite : ietf_suites()) {
    for (const std::string dst : {"", "our own tag"}) {
      const std::string name = "key" + std::to_string(++number);
      const bls::SecretKey secret = numbered_key(suite, number);
      CAPTURE(name);
      CHECK(client.import_key(name, secret, KeyPurpose::sign, dst).versions.at(0).public_key ==
            secret.public_key());
      CHECK(client.sign_batch(name, messages).signatures == secret.sign_batch(messages, dst));
      const Bytes signature = client.sign(name, messages[1]).signature;
      CHECK(signature == secret.sign(messages[1], dst));
      CHECK(client.verify(by_name(name, messages[1], signature)).valid);
      CHECK(client.verify(by_name(name, messages[2], signature)).reason == Reason::mismatch);
      if (suite_alias(suite).ends_with("pop")) {
        CHECK(client.prove_possession(name).proof == secret.prove_possession());
      } else {
        CHECK(refusal_of<ServiceError>([&] { client.prove_possession(name); }) == "WRONG_SUITE");
      }
    }
  }
}

TEST_CASE_METHOD(SecureServer, "a batch of several slices keeps its order") {
  const bls::SecretKey secret = numbered_key(Suite::g1_basic, 0);
  client.import_key("k", secret);
  std::vector<Bytes> messages(1100);
  for (std::size_t i = 0; i < messages.size(); ++i) messages[i] = numbered_message(i);
  CHECK(client.sign_batch("k", messages).signatures == secret.sign_batch(messages));
}

TEST_CASE_METHOD(SecureServer, "old versions verify until they are disabled") {
  const Bytes message{1};
  client.create_key("k", KeyPurpose::sign);
  const Signed first = client.sign("k", message);
  client.rotate_key("k");
  const Signed second = client.sign("k", message);
  CHECK(second.key_version == 2);
  CHECK(client.sign("k", message, 1).signature == first.signature);

  const std::vector items{by_name("k", message, first.signature),
                          by_name("k", message, second.signature),
                          by_name("k", message, first.signature, 1),
                          by_name("k", message, first.signature, 2),
                          by_name("k", message, first.signature, 3),
                          by_name("absent", message, first.signature),
                          by_name("not\xff a name", message, first.signature),
                          by_name("k", message, {1, 2})};
  const std::vector<Verdict> verdicts = client.verify_batch(items);
  CHECK(verdicts[0].key_version == 1);
  CHECK(verdicts[1].key_version == 2);
  const Faults others{"3 mismatch", "4 unknown_key", "5 unknown_key", "6 unknown_key",
                      "7 signature_length"};
  CHECK(faults_in(verdicts) == others);

  client.disable_key("k", 1);
  CHECK(faults_in(client.verify_batch(std::span(items).first(3))) ==
        Faults{"0 mismatch", "2 key_disabled"});
  client.enable_key("k", 1);
  CHECK(faults_in(client.verify_batch(items)) == others);
  client.disable_key("k");
  client.destroy_key("k", 0);
  CHECK(client.verify(items[1]).reason == Reason::key_disabled);
  CHECK(refusal_of<ServiceError>([&] { client.sign("k", message); }) == "KEY_DESTROYED");
}

TEST_CASE_METHOD(SecureServer, "a search of many versions says that it stopped, not mismatch") {
  const Bytes message{1};
  client.create_key("k", KeyPurpose::sign);
  const Bytes signature = client.sign("k", message).signature;
  for (int i = 0; i < 15; ++i) client.rotate_key("k");
  CHECK(client.verify(by_name("k", message, signature)).valid);
  client.rotate_key("k");
  CHECK(client.verify(by_name("k", message, signature)).reason == Reason::too_large);
  CHECK(client.verify(by_name("k", message, signature, 1)).valid);
}

TEST_CASE_METHOD(SecureServer, "an item cannot change a stored key's suite, tag or public key") {
  const bls::SecretKey secret = numbered_key(Suite::g1_basic, 0);
  client.import_key("k", secret);
  const Bytes message{1};
  std::vector items(5, by_name("k", message, secret.sign(message)));
  items[0].suite = "g1-basic";
  items[1].suite = "g1-pop";
  items[2].signature = secret.sign(message, items[2].dst = "another tag");
  items[3].public_key = secret.public_key();
  items[4].public_keys = {secret.public_key()};
  CHECK(faults_in(client.verify_batch(items)) ==
        Faults{"1 conflicting_fields", "2 conflicting_fields", "3 conflicting_fields",
               "4 conflicting_fields"});
  CHECK(bls::verify(items[0]).reason == Reason::unknown_key);
}

TEST_CASE_METHOD(SecureServer, "an item's public keys can be held to a stored key's versions") {
  const Bytes message{1};
  const Bytes first =
      client.create_key("k", KeyPurpose::sign, Suite::g2_pop).versions.at(0).public_key;
  const Bytes second = client.rotate_key("k").key.versions.at(1).public_key;
  const bls::SecretKey stranger = numbered_key(Suite::g2_pop, 0);
  const Bytes by_first = client.sign("k", message, 1).signature;
  const auto item = [&](std::vector<Bytes> keys, const std::vector<Bytes>& signatures,
                        std::uint32_t version = 0) {
    VerifyItem made = by_name("k", message, bls::aggregate(Suite::g2_pop, signatures), version);
    made.match_public_keys = true;
    if (keys.size() == 1) {
      made.public_key = keys[0];
    } else {
      made.public_keys = std::move(keys);
    }
    return made;
  };
  const std::vector items{item({first}, {by_first}),
                          item({first, second}, {by_first, client.sign("k", message).signature}),
                          item({}, {by_first}),
                          item({second}, {by_first}),
                          item({first}, {by_first}, 2),
                          item({stranger.public_key()}, {stranger.sign(message)}),
                          item({first, stranger.public_key()}, {by_first, stranger.sign(message)})};
  // It may not read the key, so the server alone can compare.
  const Client checker(enrol("checker", {{{"verify"}, {"k"}}}));
  const std::vector<Verdict> verdicts = checker.verify_batch(items);
  CHECK(verdicts[0].key_version == 1);
  CHECK(faults_in(verdicts) == Faults{"3 mismatch", "4 conflicting_fields", "5 conflicting_fields",
                                      "6 conflicting_fields"});
  client.disable_key("k", 1);
  CHECK(faults_in(checker.verify_batch(std::span(items).first(2))) ==
        Faults{"0 key_disabled", "1 key_disabled"});
}

TEST_CASE_METHOD(SecureServer, "proofs and cancelling keys get one verdict by every call") {
  const bls::SecretKey secret = numbered_key(Suite::g2_pop, 0);
  client.import_key("k", secret, KeyPurpose::sign, "our own tag");
  client.rotate_key("k");
  const PossessionProof proven = client.prove_possession("k", 1);
  const Bytes& key = proven.public_key;
  Bytes negated = key;
  negated[0] ^= 0x20;
  Bytes infinity(proven.proof.size());
  infinity[0] = 0xc0;
  const std::vector<VerifyItem> items{
      {.suite = proven.suite, .public_key = key, .proof = proven.proof},
      {.key_name = "k", .proof = proven.proof},
      {.suite = proven.suite, .public_key = key, .proof = secret.sign(key)},
      {.key_name = "k", .proof = client.sign("k", key, 1).signature},
      {.suite = proven.suite, .public_key = key, .message = key, .signature = proven.proof},
      by_name("k", key, proven.proof),
      {.dst = "our own tag", .key_name = "k", .proof = client.sign("k", key, 1).signature},
      {.suite = proven.suite,
       .signature = infinity,
       .public_keys = {key, negated},
       .messages = {{1}, {1}}}};
  const std::vector<Verdict> verdicts = client.verify_batch(items);
  CHECK(faults_in(verdicts) == Faults{"2 mismatch", "3 mismatch", "4 mismatch", "5 mismatch",
                                      "6 conflicting_fields", "7 public_key_infinity"});
  CHECK(verdicts[1].key_version == 1);
  CHECK(verify_as_stream(client, items) == verdicts);
  CHECK(all_at_once(items.size(), [&](std::size_t i) { return client.verify(items[i]); }) ==
        verdicts);
}

TEST_CASE_METHOD(SecureServer, "keys that cancel are found at the two ends of a large aggregate") {
  VerifyItem item = aggregate_of(signed_items(Suite::g1_pop, 1200));
  REQUIRE(client.verify(item).valid);
  Bytes key = numbered_key(Suite::g1_pop, 77).public_key();
  item.public_keys.insert(item.public_keys.begin(), key);
  item.messages.insert(item.messages.begin(), Bytes(40));
  key[0] ^= 0x20;
  item.public_keys.push_back(key);
  item.messages.emplace_back(40);
  CHECK(client.verify(item).reason == Reason::public_key_infinity);
}

TEST_CASE_METHOD(SecureServer, "only a signing key signs") {
  client.create_key("k", GENERATE(KeyPurpose::token, KeyPurpose::ibe));
  CHECK(refusal_of<ServiceError>([&] { client.sign("k", {}); }) == "WRONG_PURPOSE");
  CHECK(refusal_of<ServiceError>([&] { client.sign("absent", {}); }) == "KEY_NOT_FOUND");
}

TEST_CASE_METHOD(SecureServer, "pages give each readable key once, and name no other") {
  std::vector<std::string> readable;
  for (int i = 10; i < 30; ++i) {
    const std::string name = std::to_string(i) + (i % 3 == 0 ? "-hidden" : "-shown");
    client.create_key(name, KeyPurpose::sign);
    if (i % 3 != 0) readable.push_back(name);
  }
  const RawClient reader(server,
                         wire::read_profile(enrol("r", {{{"keys.read"}, {"*shown"}}}).profile));
  v1::ListKeysRequest request;
  request.set_page_size(GENERATE(1, 7, 14));
  std::vector<std::string> listed;
  do {
    const Reply reply =
        reader.call("/pairgate.v1.KeyService/ListKeys", request.SerializeAsString());
    CHECK(reply.bytes.find("hidden") == std::string::npos);
    const auto page = reply.as<v1::ListKeysResponse>();
    CHECK(page.keys_size() == static_cast<int>(request.page_size()));
    for (const v1::Key& key : page.keys()) listed.push_back(key.name());
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  CHECK(listed == readable);
}

TEST_CASE_METHOD(SecureServer,
                 "merged calls get their own verdicts, whatever another caller sends") {
  const Client honest(enrol("honest", {{{"verify"}}}));
  const Client spoiler(enrol("spoiler", {{{"verify"}}}));
  auto items = signed_items(Suite::g1_basic, 96);
  // Swapped signatures cancel in a plain sum.
  for (std::size_t i = 0; i < items.size(); i += 8)
    std::swap(items[i].signature, items[i + 2].signature);
  for (std::size_t i = 4; i < items.size(); i += 8) items[i].signature.pop_back();

  for (int round = 0; round < 3; ++round) {
    const auto verdicts = all_at_once(items.size(), [&](std::size_t i) {
      return (i % 2 == 0 ? spoiler : honest).verify(items[i]);
    });
    CHECK(verdicts == bls::Verifier().verify_batch(items));
    CHECK(faults_in(verdicts).size() == 36);
  }
}

TEST_CASE_METHOD(SecureServer,
                 "merged calls get their own signatures, refusals and audit records") {
  constexpr std::size_t calls = 96;
  const std::array secrets{numbered_key(Suite::g1_basic, 0), numbered_key(Suite::g2_aug, 1)};
  client.import_key("0", secrets[0]);
  client.import_key("1", secrets[1]);
  client.create_key("2", KeyPurpose::token);

  const auto signatures = all_at_once(calls, [&](std::size_t i) {
    Bytes signature;
    refusal_of<ServiceError>(
        [&] { signature = client.sign(std::to_string(i % 3), numbered_message(i)).signature; });
    return signature;
  });
  for (std::size_t i = 0; i < calls; ++i)
    CHECK(signatures[i] == (i % 3 == 2 ? Bytes() : secrets.at(i % 3).sign(numbered_message(i))));

  std::map<std::string, std::size_t> outcomes;
  for (const nlohmann::json& event : audit_events()) {
    if (event.at("method") == "Sign")
      ++outcomes[event.value("key", "") + event.value("outcome", "")];
  }
  CHECK(outcomes == decltype(outcomes){{"0ok", 32}, {"1ok", 32}, {"2WRONG_PURPOSE", 32}});
}

}  // namespace
}  // namespace pairgate::test
