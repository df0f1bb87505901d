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

constexpr std::int64_t first_format = 1;
constexpr std::int64_t newest_format = 2;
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
      first_format, view_of(key.name), version.number, key.purpose, view_of(key.suite),
      view_of(key.dst), version.public_key, version.state, version.create_time,
      view_of(version.request_id), version.fingerprint);
  return data;
}

std::invalid_argument damaged_seal() {
  return std::invalid_argument(
      "the record of how the keys are sealed is missing or damaged: restore a sound backup");
}

bool is_same_check(const Bytes& a, const Bytes& b) {
  return CRYPTO_memcmp(a.data(), b.data(), check_size) == 0;
}

const Seal& well_formed(const std::optional<Seal>& seal) {
  if (!seal || seal->format < first_format || seal->format > newest_format ||
      seal->scrypt_cost < 0 || seal->scrypt_cost > max_scrypt_cost ||
      seal->salt.size() != salt_size || seal->check.size() != check_size) {
    throw damaged_seal();
  }
  return *seal;
}

}  // namespace

Sealer::Sealer(const WrappingKey& wrapping_key)
    : seal_{newest_format, wrapping_key.is_passphrase() ? scrypt_cost : 0, Bytes(salt_size), {}} {
  openssl::fill_random(seal_.salt);
  // So that a backup can say which file has its key.
  std::ranges::copy(wrapping_key.id(), seal_.salt.begin());
  derive(wrapping_key);
  seal_.check = newest_check_;
}

Sealer::Sealer(const WrappingKey& wrapping_key, const std::optional<Seal>& seal)
    : seal_(well_formed(seal)) {
  const bool needs_passphrase = seal_.scrypt_cost != 0;
  if (needs_passphrase == wrapping_key.is_passphrase()) {
    const bool is_first = is_same_check(derive(wrapping_key), seal_.check);
    if (is_first || is_same_check(newest_check_, seal_.check)) {
      if (is_first != (seal_.format == first_format)) throw damaged_seal();
      return;
    }
  }
  const auto kind = [](bool is_passphrase) {
    return is_passphrase ? "passphrase" : "wrapping key";
  };
  throw WrongWrappingKey(fmt::format(
      "the {} in {} does not open the keys: they are sealed under {} {}",
      kind(wrapping_key.is_passphrase()), wrapping_key.source(),
      needs_passphrase == wrapping_key.is_passphrase() ? "another" : "a", kind(needs_passphrase)));
}

std::shared_ptr<const Sealer> Sealer::upgraded() const {
  const std::shared_ptr<Sealer> next(new Sealer);
  next->seal_ = {newest_format, seal_.scrypt_cost, seal_.salt, newest_check_};
  next->newest_check_ = newest_check_;
  next->key_.value = key_.value;
  return next;
}

void Sealer::derive_key(Key& key, std::string_view label) const {
  with_stack_wiped([&] { openssl::hkdf_sha256(key.value, key_.value, {}, view_of(label)); });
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
    newest_check_.resize(check_size);
    openssl::hkdf_sha256(newest_check_, root, seal_.salt, view_of("pairgate seal check 2"));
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

std::shared_ptr<const Sealer> Sealers::open(const std::optional<Seal>& seal) {
  const std::scoped_lock lock(mutex_);
  if (last_ && seal == last_->seal()) return last_;
  if (auto next = last_ ? last_->upgraded() : nullptr; next && seal == next->seal())
    return last_ = std::move(next);
  return last_ = std::make_shared<const Sealer>(wrapping_key_, seal);
}

std::shared_ptr<const Sealer> Sealers::make_new() {
  const std::scoped_lock lock(mutex_);
  return last_ = std::make_shared<const Sealer>(wrapping_key_);
}

Bytes fingerprint(ByteView secret) {
  const auto digest = openssl::Sha256().add(view_of("pairgate fingerprint 1")).add(secret).finish();
  return {digest.begin(), digest.end()};
}

}  // namespace pairgate::keys
