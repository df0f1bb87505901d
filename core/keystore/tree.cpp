#include "keystore/tree.hpp"

#include <algorithm>
#include <functional>

#include "base/wipe.hpp"
#include "bls/keygen.hpp"
#include "kernels/limbs.hpp"
#include "keystore/path.hpp"
#include "openssl/hkdf.hpp"
#include "pairgate/keystore.hpp"

namespace pairgate::keystore {
namespace {

using Digest = openssl::Sha256::Digest;
using Salt = std::array<std::uint8_t, 4>;

constexpr std::size_t chunk_size = std::tuple_size_v<Digest>;
using LamportSecret = std::array<std::uint8_t, 255 * chunk_size>;

// Adds one half of the Lamport public key: the hash of each chunk of the secret.
void add_lamport_half(openssl::Sha256& whole, const Node& ikm, const Salt& salt) {
  Wiped<LamportSecret> secret;
  openssl::hkdf_sha256(secret.value, ikm, salt, {});  // IKM_to_lamport_SK
  openssl::Sha256 chunk;
  Wiped<Digest> digest;
  for (ByteView rest = secret.value; !rest.empty(); rest = rest.subspan(chunk_size)) {
    digest.value = chunk.add(rest.first(chunk_size)).finish();
    whole.add(digest.value);
  }
}

// HKDF_mod_r, which is the KeyGen of draft 04.
void derive_node(Node& node, ByteView ikm) {
  const engines::AnyScalars& scalars = engines::any_curve(engines::Served::bls12_381).scalars;
  const SecretBytes secret =
      scalars.encode(bls::derive_secret(scalars, ikm, bls::draft_04_salt(), {}));
  std::copy(secret.begin(), secret.end(), node.begin());
}

void descend(Node& node, ByteView seed, std::span<const std::uint32_t> indices) {
  derive_node(node, seed);
  Wiped<Digest> material;
  for (const std::uint32_t index : indices) {
    compressed_lamport_key(material.value, node, index);
    derive_node(node, material.value);
  }
}

}  // namespace

void compressed_lamport_key(Digest& out, const Node& parent, std::uint32_t index) {
  Salt salt{};
  kernels::to_big_endian(salt, kernels::Limbs<1>{index});
  Wiped<Node> flipped;
  std::transform(parent.begin(), parent.end(), flipped.value.begin(), std::bit_not<>());

  openssl::Sha256 whole;
  add_lamport_half(whole, parent, salt);
  add_lamport_half(whole, flipped.value, salt);
  out = whole.finish();
}

}  // namespace pairgate::keystore

namespace pairgate::bls {

SecretKey derive_at_path(Suite suite, ByteView seed, std::string_view path) {
  if (suite_curve(suite) != "bls12-381")
    throw std::invalid_argument("EIP-2333 derives keys for bls12-381 only");
  const std::vector<std::uint32_t> indices = keystore::parse_path(path);
  if (seed.size() < bls::least_ikm_size) {
    throw std::invalid_argument("a seed needs at least 32 bytes, and this has " +
                                std::to_string(seed.size()));
  }
  return with_stack_wiped([&] {
    Wiped<keystore::Node> node;
    keystore::descend(node.value, seed, indices);
    return SecretKey::from_bytes(suite, node.value);
  });
}

}  // namespace pairgate::bls
