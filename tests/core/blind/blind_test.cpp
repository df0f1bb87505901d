#include "blind/blind.hpp"

#include "core/support/points.hpp"
#include "pairgate/bls.hpp"
#include "rsa/rsa.hpp"
#include "support/catch.hpp"
#include "support/thrown.hpp"

namespace pairgate::test {
namespace {

using P1 = Points<bls12_381::G1>;

struct Signer {
  SecretBytes secret;
  blind::PublicKey key;

  const blind::Scheme& scheme() const { return blind::scheme(key.suite); }

  std::vector<Bytes> sign(const std::vector<Bytes>& blinded) const {
    return scheme().sign(secret, std::vector<ByteView>(blinded.begin(), blinded.end()));
  }

  std::vector<Bytes> finish(const blind::Drafts& drafts, const std::vector<Bytes>& replies) const {
    return scheme().finish(key, drafts, std::vector<ByteView>(replies.begin(), replies.end()));
  }
};

Signer bls_signer(const std::string& dst = {}) {
  const auto key = bls::SecretKey::generate(Suite::g1_basic);
  return {
      {key.bytes().begin(), key.bytes().end()},
      {Suite::g1_basic, dst, key.public_key(), blind::bls_scheme().unblinding_key(key.bytes())}};
}

Signer signer_of(Suite suite) {
  if (suite != Suite::rsa) return bls_signer();
  static const rsa::KeyPair pair = rsa::generate();
  return {pair.secret, {Suite::rsa, {}, pair.public_key}};
}

blind::Drafts random_drafts(Seeded& random, std::size_t count) {
  blind::Drafts drafts(count);
  for (blind::Draft& draft : drafts) {
    std::copy_n(random.runs(32).begin(), 32, draft.message.begin());
    std::copy_n(random.bytes(32).begin(), 32, draft.seed.begin());
  }
  return drafts;
}

template <class Action>
std::size_t faulty_index(Action action) {
  try {
    action();
  } catch (const blind::BadValue& fault) {
    return fault.index();
  }
  return SIZE_MAX;
}

}  // namespace

TEST_CASE("a blind BLS signature is the ordinary one, at every count round a full set of lanes") {
  Seeded random;
  const Signer signer = bls_signer(GENERATE("", "TICKETS-V1"));
  const auto plain = bls::SecretKey::from_bytes(Suite::g1_basic, signer.secret);
  for (const std::size_t count : {1, 2, 3, 8, 9, 19}) {
    const blind::Drafts drafts = random_drafts(random, count);
    const auto tokens =
        signer.finish(drafts, signer.sign(signer.scheme().blind(signer.key, drafts)));
    REQUIRE(tokens.size() == count);
    for (std::size_t i = 0; i < count; ++i)
      CHECK(tokens[i] == plain.sign(drafts[i].message, signer.key.dst));
  }
}

TEST_CASE("blinding is decided by the seed, and the signer sees no part of the token") {
  Seeded random;
  const Signer signer = signer_of(GENERATE(Suite::g1_basic, Suite::rsa));
  blind::Drafts drafts = random_drafts(random, 3);
  drafts[1].message = drafts[0].message;
  const auto blinded = signer.scheme().blind(signer.key, drafts);
  CHECK(blinded == signer.scheme().blind(signer.key, drafts));
  CHECK(blinded[0] != blinded[1]);
  const auto replies = signer.sign(blinded);
  const auto tokens = signer.finish(drafts, replies);
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    CHECK(tokens[i].size() == (signer.key.suite == Suite::rsa ? 384 : 48));
    CHECK(tokens[i] != replies[i]);
  }
}

TEST_CASE("the holder names a reply that is wrong, swapped, missing or malformed") {
  Seeded random;
  const Signer signer = signer_of(GENERATE(Suite::g1_basic, Suite::rsa));
  const blind::Drafts drafts = random_drafts(random, 6);
  const auto blinded = signer.scheme().blind(signer.key, drafts);
  const auto replies = signer.sign(blinded);
  const auto fault_with = [&](auto spoil) {
    auto spoiled = replies;
    spoil(spoiled);
    return faulty_index([&] { signer.finish(drafts, spoiled); });
  };
  CHECK(fault_with([&](auto& all) { all[4] = blinded[4]; }) == 4);
  CHECK(fault_with([](auto& all) { std::swap(all[2], all[3]); }) == 2);
  CHECK(fault_with([](auto& all) { all.pop_back(); }) == 5);
  CHECK(fault_with([](auto& all) { all[1].pop_back(); }) == 1);
  CHECK(fault_with([](auto& all) { all[3].assign(all[3].size(), 0xff); }) == 3);
  CHECK(fault_with([](auto&) {}) == SIZE_MAX);
}

TEST_CASE("a key whose halves differ is refused before anything is blinded") {
  Seeded random;
  Signer signer = bls_signer();
  const auto complaint_with = [&](const Bytes& half) {
    signer.key.unblinding = half;
    return complaint([&] { signer.scheme().blind(signer.key, random_drafts(random, 1)); });
  };
  CHECK_HAS(complaint_with(bls_signer().key.unblinding), "do not match");
  CHECK_HAS(complaint_with(P1::encoded(P1::Point::identity())), "not a pair of points");
  CHECK_HAS(complaint_with({}), "not a pair of points");
}

TEST_CASE("the BLS signer multiplies no point outside the subgroup") {
  Seeded random;
  const Signer signer = bls_signer();
  const auto blinded = signer.scheme().blind(signer.key, random_drafts(random, 10));
  std::vector<P1::Point> strays{P1::Point::identity(), P1::random_on_curve(random)};
  for (const unsigned long order : P1::small_orders()) {
    strays.push_back(P1::of_order(random, order));
    strays.push_back(strays.back() + P1::random_member(random));
  }
  for (const P1::Point& stray : strays) {
    auto spoiled = blinded;
    const std::size_t place = random.below(spoiled.size());
    spoiled[place] = P1::encoded(stray);
    CHECK(faulty_index([&] { signer.sign(spoiled); }) == place);
  }
}

TEST_CASE("the RSA signer takes only numbers of its modulus's length, and below it") {
  const Signer signer = signer_of(Suite::rsa);
  const Bytes small(384, 0x01);
  CHECK(signer.sign({small}).size() == 1);
  CHECK(faulty_index([&] { signer.sign({small, Bytes(384, 0xff)}); }) == 1);
  CHECK(faulty_index([&] { signer.sign({Bytes(383, 0x01)}); }) == 0);
  CHECK(faulty_index([&] { signer.sign({Bytes()}); }) == 0);
}

TEST_CASE("an RSA token gets a verdict like any other item, in a mixed batch too") {
  Seeded random;
  const Signer signer = signer_of(Suite::rsa);
  const blind::Drafts drafts = random_drafts(random, 1);
  const Bytes message(drafts[0].message.begin(), drafts[0].message.end());
  const VerifyItem good{
      "rsa", signer.key.verifying, message,
      signer.finish(drafts, signer.sign(signer.scheme().blind(signer.key, drafts)))[0]};
  const auto key = bls::SecretKey::generate(Suite::g2_pop);
  std::vector<VerifyItem> items{good, {"g2-pop", key.public_key(), message, key.sign(message)}};
  std::vector<Reason> expected(2, Reason::unspecified);
  const auto add = [&](Reason reason, auto spoil) {
    spoil(items.emplace_back(good));
    expected.push_back(reason);
  };
  add(Reason::mismatch, [](VerifyItem& item) { item.message = Bytes{1}; });
  add(Reason::mismatch, [](VerifyItem& item) { item.signature.assign(384, 0xff); });
  add(Reason::mismatch, [](VerifyItem& item) { item.signature.assign(384, 0); });
  add(Reason::signature_length,
      [](VerifyItem& item) { item.signature.insert(item.signature.begin(), 0); });
  add(Reason::public_key_encoding, [](VerifyItem& item) { item.public_key.push_back(0); });
  add(Reason::public_key_encoding, [](VerifyItem& item) { item.public_key.back() = 3; });
  add(Reason::public_key_encoding, [&](VerifyItem& item) { item.public_key = key.public_key(); });
  add(Reason::conflicting_fields, [](VerifyItem& item) { item.dst = "tag"; });
  add(Reason::message_count, [](VerifyItem& item) { item.message.reset(); });

  const std::vector<Verdict> verdicts = bls::Verifier().verify_batch(items);
  for (std::size_t i = 0; i < items.size(); ++i) {
    CAPTURE(i, verdicts[i].detail);
    CHECK(verdicts[i].valid == (i < 2));
    CHECK(verdicts[i].reason == expected[i]);
  }
  CHECK_THROWS_AS(bls::SecretKey::generate(Suite::rsa), std::invalid_argument);
}

}  // namespace pairgate::test
