#include "keys/renewal.hpp"

#include <utility>

#include "openssl/hkdf.hpp"
#include "openssl/random.hpp"
#include "rsa/derive.hpp"

namespace pairgate::keys {
namespace {

constexpr std::size_t seed_size = 32;

Secret expanded(ByteView seed, std::string_view label) {
  Secret out(seed_size);
  openssl::hkdf_sha256(out, seed, view_of("pairgate renewal 1"), view_of(label));
  return out;
}

KeyPair pair_from(Suite suite, ByteView material) {
  if (suite != Suite::rsa) return KeyPair::of(bls::SecretKey::derive(suite, material));
  auto [secret, public_key] = rsa::derive(material);
  return {std::move(secret), std::move(public_key)};
}

}  // namespace

Secret random_seed() {
  Secret seed(seed_size);
  openssl::fill_random(seed);
  return seed;
}

KeyPair derive_renewal(Suite suite, ByteView seed) {
  KeyPair pair = pair_from(suite, expanded(seed, "secret"));
  pair.seed = expanded(seed, "seed");
  return pair;
}

}  // namespace pairgate::keys
