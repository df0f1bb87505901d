// Boneh-Boyen, Waters and Scott, against the thesis's own equations and tables.
#include "base/packing.hpp"
#include "core/support/items.hpp"
#include "pairgate/agreement.hpp"
#include "pairgate/curve.hpp"
#include "support/hex.hpp"
#include "support/thrown.hpp"
#include "thesis/tuples.hpp"

namespace pairgate::test {
namespace {

using group::Curve;
using group::Element;
using enum group::Group;

// Takes the parts of a key or a signature from its front.
struct Parts {
  Curve curve;
  Unpacker in;

  Element next(group::Group group) {
    return curve.decode(group, in.take(curve.identity(group).encode().size()));
  }
};

Bytes expanded(Suite suite, ByteView message, std::size_t size) {
  Bytes out(size);
  hash::Expander().expand({suite_id(suite), {}, message}, out);
  return out;
}

Element waters_hash(Parts& key, group::Group group, const Bytes& digest) {
  Element sum = key.next(group);
  for (std::size_t i = 0; i < 256; ++i) {
    const Element each = key.next(group);
    if ((digest[i / 8] >> (7 - i % 8)) % 2 == 1) sum = sum + each;
  }
  return sum;
}

Bytes with_part(Bytes whole, std::size_t offset, const Bytes& part) {
  std::copy(part.begin(), part.end(), &whole.at(offset));
  return whole;
}

ibe::IdentityKey key_for(const bls::SecretKey& master, const std::string& identity) {
  return {{"parties", 1, master.suite(), "", master.public_key()},
          identity,
          master.sign(bytes_of(identity))};
}

}  // namespace

TEST_CASE("sizes on a 256-bit BN curve are those of the thesis's tables 1.1 and 1.2") {
  Seeded random;
  const auto bits = [&](Suite suite) {
    const auto key = seeded_key(random, suite);
    return std::pair(8 * key.sign({}).size(), 8 * key.public_key().size());
  };
  // The tables leave out the key's element of GT, and print 65,792 as 65,729.
  constexpr std::size_t in_gt = std::size_t{12} * 256;
  CHECK(bits(Suite::alt_bn128_g1_basic).first == 256);
  CHECK(bits(Suite::alt_bn128_waters1) ==
        std::pair<std::size_t, std::size_t>(1024, 65'792 + in_gt));
  CHECK(bits(Suite::alt_bn128_waters2) ==
        std::pair<std::size_t, std::size_t>(512, 197'376 + in_gt));
  // Their 192-bit row has a 512-bit G1 too, but a G2 that is three times that, and not four.
  CHECK(bits(Suite::bls24_509_g1_basic).first == 512);
  CHECK(bits(Suite::bls24_509_waters1) ==
        std::pair<std::size_t, std::size_t>(2560 + 512, 197'120 + 4 * in_gt));
  CHECK(bits(Suite::bls24_509_waters2) ==
        std::pair<std::size_t, std::size_t>(1024, 788'480 + 197'120 + 4 * in_gt));
}

TEST_CASE("signatures satisfy the thesis's equations") {
  const Suite suite =
      GENERATE(Suite::alt_bn128_bb, Suite::alt_bn128_waters1, Suite::alt_bn128_waters2);
  const Curve curve = Curve::named("alt-bn128");
  const Element p = curve.generator(g1);
  const Element q = curve.generator(g2);
  Seeded random;
  const VerifyItem item = signed_item(seeded_key(random, suite), bytes_of("message"));
  Parts key{curve, {item.public_key, "key"}};
  Parts signature{curve, {item.signature, "signature"}};
  const Element first = signature.next(g1);
  if (suite == Suite::alt_bn128_bb) {
    const std::array parts{key.next(g1), key.next(g1), key.next(g2), key.next(g2)};
    const auto m = curve.scalar(expanded(suite, item.message.value_or(Bytes()), 64));
    CHECK(curve.pair(first, q * m + parts[2] + parts[3] * curve.scalar(signature.in.take(32))) ==
          curve.pair(p, q));
    CHECK(curve.pair(parts[1], q) == curve.pair(p, parts[3]));
  } else {
    const Bytes digest = expanded(suite, item.message.value_or(Bytes()), 32);
    const Element target = key.next(gt);
    const Element in_g1 = waters_hash(key, g1, digest);
    const Element second = signature.next(g1);
    const Element last =
        suite == Suite::alt_bn128_waters1 ? signature.next(g2) : waters_hash(key, g2, digest);
    const auto [used, other] =
        suite == Suite::alt_bn128_waters1 ? std::pair(in_g1, second) : std::pair(second, in_g1);
    CHECK(curve.pair(first, q) == target + curve.pair(used, last));
    CHECK(curve.pair(other, q) == curve.pair(p, last));
  }
  CHECK_NOTHROW(key.in.expect_end());
  CHECK_NOTHROW(signature.in.expect_end());
}

TEST_CASE("identities, and keys whose halves differ, are refused") {
  const Suite suite = GENERATE(Suite::bb, Suite::waters1, Suite::waters2);
  CAPTURE(suite_alias(suite));
  const Curve curve = Curve::named("bls12-381");
  Seeded random;
  const auto key = seeded_key(random, suite);
  const VerifyItem good = signed_item(key, {1});
  const auto with_key = [&](std::size_t offset, const Element& part) {
    VerifyItem item = good;
    item.public_key = with_part(item.public_key, offset, part.encode());
    return outcome(item);
  };
  const auto with_signature = [&](std::size_t offset, const Bytes& part) {
    VerifyItem item = good;
    item.signature = with_part(item.signature, offset, part);
    return outcome(item);
  };
  const std::size_t second = (suite == Suite::bb ? 0 : 576) + 48;
  CHECK(with_key(second, curve.identity(g1)) == "public_key_infinity");
  CHECK(with_signature(0, curve.identity(g1).encode()) == "mismatch");
  CHECK(with_signature(0, plus_small_order(random, curve.generator(g1).encode())) ==
        "signature_not_in_subgroup");
  // No two messages share a nonce.
  CHECK(to_hex(key.sign(Bytes{2})).substr(96, 64) != to_hex(good.signature).substr(96, 64));
  if (suite != Suite::waters1) {
    CHECK(with_key(second, curve.generator(g1)) == "public_key_inconsistent");
    CHECK(with_key(good.public_key.size() - 96, curve.generator(g2)) == "public_key_inconsistent");
  }
  if (suite == Suite::bb) {
    CHECK(with_signature(48, curve.order()) == "signature_encoding");
    CHECK(with_signature(48, Bytes(32)) == "signature_encoding");
  } else {
    CHECK(with_key(0, curve.identity(gt)) == "public_key_infinity");
    CHECK(with_signature(48, curve.generator(g1).encode()) == "mismatch");
  }
  VerifyItem several = good;
  several.messages = {std::exchange(several.message, std::nullopt).value_or(Bytes())};
  CHECK(outcome(several) == "conflicting_fields");
  CHECK_THROWS_AS(bls::aggregate(suite, std::array{good.signature}), std::invalid_argument);
}

TEST_CASE("two parties agree on a fresh key") {
  const Suite suite = GENERATE(Suite::scott, Suite::alt_bn128_scott, Suite::bls24_509_scott);
  Seeded random;
  const auto master = seeded_key(random, suite);
  const auto agreed = [&] {
    agreement::Party ann(key_for(master, "ann"), "bob", bytes_of("context"));
    agreement::Party bob(key_for(master, "bob"), "ann", bytes_of("context"));
    const Bytes from_ann = ann.confirmation(bob.offer());
    const Bytes from_bob = bob.confirmation(ann.offer());
    std::string key = to_hex(ann.session_key(from_bob));
    CHECK(to_hex(bob.session_key(from_ann)) == key);
    CHECK(key.size() == 64);
    CHECK(to_hex(from_ann).find(key) == std::string::npos);
    return key;
  };
  CHECK(agreed() != agreed());
}

TEST_CASE("an agreement fails on a wrong party, a changed message or an element outside GT") {
  Seeded random;
  const auto master = seeded_key(random, Suite::alt_bn128_scott);
  const ibe::IdentityKey ann = key_for(master, "ann");
  const ibe::IdentityKey bob = key_for(master, "bob");
  const auto refusal = [&](const Bytes& offer) {
    return complaint<AgreementError>([&] { agreement::Party(ann, "bob").confirmation(offer); });
  };
  const Bytes offer = agreement::Party(bob, "ann").offer();
  const Curve curve = Curve::named("alt-bn128");
  const std::size_t element = offer.size() - 384;
  CHECK(refusal(offer).empty());
  CHECK_HAS(refusal(with_part(offer, element, curve.identity(gt).encode())), "GT other than 1");
  CHECK_HAS(refusal(with_part(offer, element, Bytes(384))), "GT other than 1");
  CHECK_HAS(refusal(with_part(offer, element, Bytes(32))), "GT other than 1");
  CHECK_HAS(refusal({offer.begin(), offer.end() - 1}), "cut short");
  CHECK_HAS(refusal({}), "not an offer");
  CHECK_HAS(refusal(agreement::Party(ann, "bob").offer()), "from another identity");
  CHECK_HAS(refusal(agreement::Party(bob, "eve").offer()), "for another identity");
  CHECK_HAS(
      refusal(agreement::Party(key_for(seeded_key(random, Suite::alt_bn128_scott), "bob"), "ann")
                  .offer()),
      "another master key");

  // The peer's offer reaches Ann as `change` leaves it.
  const auto failure = [&](agreement::Party peer, const auto& change) {
    agreement::Party own(ann, "bob");
    own.confirmation(change(peer.offer()));
    std::string said =
        complaint<AgreementError>([&] { own.session_key(peer.confirmation(own.offer())); });
    CHECK_THROWS_AS(own.session_key({}), std::logic_error);
    return said;
  };
  CHECK_HAS(failure({bob, "ann", bytes_of("other")}, std::identity()), "another session key");
  CHECK_HAS(failure({bob, "ann"},
                    [&](const Bytes& sent) {
                      return with_part(sent, element, curve.generator(gt).encode());
                    }),
            "another session key");
  agreement::Party mirrored(ann, "bob");
  CHECK_THROWS_AS(mirrored.session_key(mirrored.confirmation(offer)), AgreementError);

  CHECK_THROWS_AS(agreement::Party(ann, "ann"), std::invalid_argument);
  CHECK_THROWS_AS(ibe::IdentityKey(ann.master(), "bob", ann.secret()), std::invalid_argument);
  const Bytes half_of_each = with_part({ann.secret().begin(), ann.secret().end()}, 32,
                                       {bob.secret().begin() + 32, bob.secret().end()});
  CHECK_THROWS_AS(ibe::IdentityKey(ann.master(), "ann", half_of_each), std::invalid_argument);
  CHECK_HAS(complaint([&] { ibe::encrypt(ann.master(), "bob", {}); }), "not for encryption");
  CHECK_HAS(complaint([&] {
              agreement::Party(key_for(seeded_key(random, Suite::g1_basic), "ann"), "bob");
            }),
            "not for key agreement");
}

}  // namespace pairgate::test
