#include "keys/sealer.hpp"

#include <fmt/format.h>
#include <openssl/crypto.h>

#include <algorithm>

#include "base/packing.hpp"
#include "keystore/kdf.hpp"
#include "openssl/aead.hpp"
#include "openssl/hkdf.hpp"
#include "openssl/random.hpp"
#include "openssl/sha256.hpp"

namespace pairgate::keys {
namespace {

constexpr std::int64_t format = 1;
// 128 MiB. The most, 1 GiB, is there so that a damaged seal cannot ask for more.
constexpr std::int64_t scrypt_cost = 17;
constexpr std::int64_t max_scrypt_cost = 20;
constexpr std::size_t salt_size = 32;
constexpr std::size_t check_size = 32;

// A sealed secret is a nonce, the ciphertext, and a tag.
using openssl::Aead;
constexpr std::size_t sealing_overhead = Aead::nonce_size + Aead::tag_size;

void append(Bytes& out, std::int64_t number) { put_number(out, number, 8); }

void append(Bytes& out, ByteView field) {
  append(out, std::ssize(field));
  put_bytes(out, field);
}

Bytes associated_data(const KeyRecord& key, const VersionRecord& version) {
  Bytes data;
  data.reserve(512);
  [&](const auto&... fields) { (append(data, fields), ...); }(
      format, view_of(key.name), version.number, key.purpose, view_of(key.suite), view_of(key.dst),
      version.public_key, version.state, version.create_time, view_of(version.request_id),
      version.fingerprint);
  return data;
}

const Seal& well_formed(const std::optional<Seal>& seal) {
  if (!seal || seal->format != format || seal->scrypt_cost < 0 ||
      seal->scrypt_cost > max_scrypt_cost || seal->salt.size() != salt_size ||
      seal->check.size() != check_size) {
    throw std::invalid_argument(
        "the record of how the keys are sealed is missing or damaged: restore a sound backup");
  }
  return *seal;
}

}  // namespace

Sealer::Sealer(const WrappingKey& wrapping_key)
    : seal_{format, wrapping_key.is_passphrase() ? scrypt_cost : 0, Bytes(salt_size), {}} {
  openssl::fill_random(seal_.salt);
  seal_.check = derive(wrapping_key);
}

Sealer::Sealer(const WrappingKey& wrapping_key, const std::optional<Seal>& seal)
    : seal_(well_formed(seal)) {
  const bool needs_passphrase = seal_.scrypt_cost != 0;
  if (needs_passphrase != wrapping_key.is_passphrase() ||
      CRYPTO_memcmp(derive(wrapping_key).data(), seal_.check.data(), check_size) != 0) {
    const auto kind = [](bool is_passphrase) {
      return is_passphrase ? "passphrase" : "wrapping key";
    };
    throw WrongWrappingKey(
        fmt::format("the {} in {} does not open the keys: they are sealed under {} {}",
                    kind(wrapping_key.is_passphrase()), wrapping_key.source(),
                    needs_passphrase == wrapping_key.is_passphrase() ? "another" : "a",
                    kind(needs_passphrase)));
  }
}

Bytes Sealer::derive(const WrappingKey& wrapping_key) {
  return with_stack_wiped([&] {
    ByteView root = wrapping_key.bytes();
    Wiped<keystore::DecryptionKey> stretched;
    if (wrapping_key.is_passphrase()) {
      const keystore::Scrypt cost{.n = std::uint64_t{1} << seal_.scrypt_cost, .r = 8, .p = 1};
      keystore::derive_key(stretched.value, {cost, seal_.salt},
                           {reinterpret_cast<const char*>(root.data()), root.size()});
      root = stretched.value;
    }
    openssl::hkdf_sha256(key_.value, root, seal_.salt, view_of("pairgate sealing key 1"));
    Bytes check(check_size);
    openssl::hkdf_sha256(check, root, seal_.salt, view_of("pairgate seal check 1"));
    return check;
  });
}

void Sealer::lock(const KeyRecord& key, VersionRecord& version, ByteView secret) const {
  Bytes sealed(secret.size() + sealing_overhead);
  const auto nonce = std::span(sealed).first<Aead::nonce_size>();
  openssl::fill_random(nonce);
  Aead(Aead::Cipher::aes_256_gcm, key_.value)
      .seal(std::span(sealed).subspan(nonce.size()), secret, nonce, associated_data(key, version));
  version.sealed = std::move(sealed);
}

std::size_t Sealer::secret_size(const VersionRecord& version) {
  return std::max(version.sealed.size(), sealing_overhead) - sealing_overhead;
}

bool Sealer::unlock(const KeyRecord& key, const VersionRecord& version, Secret& secret) const {
  const ByteView sealed = version.sealed;
  if (sealed.size() < sealing_overhead) return false;
  secret.resize(secret_size(version));
  const auto nonce = sealed.first<Aead::nonce_size>();
  return Aead(Aead::Cipher::aes_256_gcm, key_.value)
      .open(secret, sealed.subspan(nonce.size()), nonce, associated_data(key, version));
}

Bytes fingerprint(ByteView secret) {
  const auto digest = openssl::Sha256().add(view_of("pairgate fingerprint 1")).add(secret).finish();
  return {digest.begin(), digest.end()};
}

}  // namespace pairgate::keys
