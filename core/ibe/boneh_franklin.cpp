#include "ibe/boneh_franklin.hpp"

#include <openssl/crypto.h>

#include "base/packing.hpp"
#include "kernels/reveal.hpp"
#include "openssl/random.hpp"
#include "suites/suites.hpp"

namespace pairgate::ibe {
namespace {

using engines::G1Point;
using engines::G2Point;
using engines::Scalar;
using openssl::Sha256;
using suites::SuiteInfo;

SecretBytes masked(ByteView bytes, const Sha256::Digest& mask) {
  SecretBytes out(bytes.begin(), bytes.end());
  for (std::size_t i = 0; i < out.size(); ++i) out[i] ^= mask.at(i);
  return out;
}

Sha256::Digest h2(const SuiteInfo& suite, const engines::GtElement& g) {
  Bytes bytes = suite.curve().gt.encoding(g);
  const Sha256::Digest digest = Sha256().add(view_of("IBE-H2")).add(bytes).finish();
  wipe(bytes.data(), bytes.size());
  return digest;
}

// On bls12-381 it is drand's, whose time shows how many candidates were thrown away. That tells
// nothing of the one that is kept.
Scalar h3(const SuiteInfo& suite, ByteView sigma, ByteView message) {
  const engines::AnyScalars& scalars = suite.curve().scalars;
  if (suite.served != engines::Served::bls12_381) {
    hash::Expander expander;
    return scalars.hash(expander, {"IBE-H3", sigma, message, suite.hash_function()});
  }
  Sha256 sha;
  const Sha256::Digest seed = sha.add(view_of("IBE-H3")).add(sigma).add(message).finish();
  for (unsigned i = 1; i < UINT16_MAX; ++i) {
    const std::array counter{static_cast<std::uint8_t>(i), static_cast<std::uint8_t>(i >> 8)};
    Sha256::Digest r = sha.add(counter).add(seed).finish();
    r[0] >>= 1;
    if (auto scalar = scalars.decode(r)) return std::move(*scalar);
  }
  throw std::runtime_error("no candidate for H3 was below the group's order");
}

Sha256::Digest h4(ByteView sigma) { return Sha256().add(view_of("IBE-H4")).add(sigma).finish(); }

Bytes times_generator(const SuiteInfo& suite, const Scalar& r) {
  return suite.with_groups([&](const auto& /*identities*/, const auto& keys) {
    return keys.encoding(keys.multiples({&r, 1})[0]);
  });
}

using Pair = std::pair<G1Point, G2Point>;

// A point of the identities' group and one of the master key's, as a pairing takes them.
Pair in_order(G1Point p, G2Point q) { return {std::move(p), std::move(q)}; }
Pair in_order(G2Point q, G1Point p) { return {std::move(p), std::move(q)}; }

// H(identity) and the master key.
Pair public_pair(const SuiteInfo& suite, const Target& target) {
  return suite.with_groups([&](const auto& identities, const auto& keys) {
    const auto master = keys.sound(target.master_key);
    if (!master) throw std::invalid_argument("the master key is not a public key of its suite");
    const std::string tag = suite.tag(target.dst);
    const hash::Message message{tag, {}, target.identity, suite.hash_function()};
    return in_order(identities.hash({&message, 1})[0], *master);
  });
}

}  // namespace

Bytes wrap(const Target& target, ByteView message, ByteView sigma) {
  const SuiteInfo& suite = suites::bls_info(target.suite);
  return with_stack_wiped([&] {
    const auto [p, q] = public_pair(suite, target);
    const Scalar r = h3(suite, sigma, message);
    Bytes out = times_generator(suite, r);
    // A multiplication in G1 costs a third of a power in GT.
    const engines::GtElement g = suite.curve().pair(suite.curve().g1.times(p, r), q);
    put_bytes(out, masked(sigma, h2(suite, g)));
    put_bytes(out, masked(message, h4(sigma)));
    return out;
  });
}

std::optional<SecretBytes> unwrap(Suite which, ByteView identity_key, ByteView wrapped,
                                  std::size_t message_size) {
  const SuiteInfo& suite = suites::bls_info(which);
  return with_stack_wiped([&]() -> std::optional<SecretBytes> {
    const auto pair =
        suite.with_groups([&](const auto& identities, const auto& keys) -> std::optional<Pair> {
          const auto d = identities.sound(identity_key);
          if (!d)
            throw std::invalid_argument("it is not a point of the subgroup other than infinity");
          if (wrapped.size() != keys.size() + 2 * message_size) return std::nullopt;
          const auto u = keys.sound(wrapped.first(keys.size()));
          if (!u) return std::nullopt;
          return in_order(*d, *u);
        });
    if (!pair) return std::nullopt;

    const auto& [p, q] = *pair;
    const ByteView u_bytes = wrapped.first(suite.key_format().size());
    const SecretBytes sigma =
        masked(wrapped.subspan(u_bytes.size(), message_size), h2(suite, suite.curve().pair(p, q)));
    SecretBytes message = masked(wrapped.last(message_size), h4(sigma));
    const Bytes expected = times_generator(suite, h3(suite, sigma, message));
    const int difference = CRYPTO_memcmp(expected.data(), u_bytes.data(), u_bytes.size());
    if (kernels::revealed(kernels::is_zero_bit(difference)) == 0) return std::nullopt;
    return message;
  });
}

bool is_key_of(const Target& target, ByteView identity_key) {
  const SuiteInfo& suite = suites::bls_info(target.suite);
  return with_stack_wiped([&] {
    const Pair expected = public_pair(suite, target);
    return suite.with_groups([&](const auto& identities, const auto& keys) {
      const auto secret = identities.sound(identity_key);
      if (!secret) return false;
      const auto [p, q] = in_order(*secret, keys.generator());
      return suite.curve().pair_alike(expected.first, expected.second, p, q);
    });
  });
}

SecretBytes random_secret(std::size_t size) {
  SecretBytes secret(size);
  openssl::fill_random(secret);
  return secret;
}

}  // namespace pairgate::ibe
