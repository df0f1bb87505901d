#include "keys/sealer.hpp"

#include <openssl/crypto.h>
#include <openssl/evp.h>

#include <algorithm>
#include <memory>

#include "keystore/kdf.hpp"
#include "openssl/hkdf.hpp"
#include "openssl/objects.hpp"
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
constexpr std::size_t nonce_size = 12;
constexpr std::size_t tag_size = 16;

void append(Bytes& out, std::int64_t number) {
  for (int shift = 56; shift >= 0; shift -= 8) {
    out.push_back(static_cast<std::uint8_t>(number >> shift));
  }
}

void append(Bytes& out, ByteView field) {
  append(out, std::ssize(field));
  out.insert(out.end(), field.begin(), field.end());
}

Bytes associated_data(const KeyRecord& key, const VersionRecord& version) {
  Bytes data;
  data.reserve(512);
  [&](const auto&... fields) {
    (append(data, fields), ...);
  }(format, bytes_of(key.name), version.number, key.purpose, bytes_of(key.suite), bytes_of(key.dst),
    version.public_key, version.state, version.create_time, bytes_of(version.request_id),
    version.fingerprint);
  return data;
}

void require(bool succeeded) { openssl::require(succeeded, "AES-256-GCM"); }

// One encryption or decryption of a secret.
class Gcm {
 public:
  enum class Direction { decrypt = 0, encrypt = 1 };

  Gcm(Direction direction, ByteView key, const std::uint8_t* nonce, ByteView associated) {
    static const EVP_CIPHER* const cipher = EVP_CIPHER_fetch(nullptr, "AES-256-GCM", nullptr);
    require(context_ && cipher != nullptr &&
            EVP_CipherInit_ex2(context_.get(), cipher, key.data(), nonce,
                               static_cast<int>(direction), nullptr) == 1);
    update(nullptr, associated);
  }

  void update(std::uint8_t* out, ByteView in) {
    if (in.empty()) return;
    int size = 0;
    require(EVP_CipherUpdate(context_.get(), out, &size, in.data(), static_cast<int>(in.size())) ==
            1);
  }

  void exchange_tag(int command, std::uint8_t* tag) {
    require(EVP_CIPHER_CTX_ctrl(context_.get(), command, tag_size, tag) == 1);
  }

  bool finish() {
    std::uint8_t nothing = 0;
    int size = 0;
    return EVP_CipherFinal_ex(context_.get(), &nothing, &size) == 1;
  }

 private:
  openssl::Owned<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free> context_{EVP_CIPHER_CTX_new()};
};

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
    throw WrongWrappingKey(std::string("the ") + kind(wrapping_key.is_passphrase()) + " in " +
                           wrapping_key.source() +
                           " does not open the keys: they are sealed under " +
                           (needs_passphrase == wrapping_key.is_passphrase() ? "another " : "a ") +
                           kind(needs_passphrase));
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
    openssl::hkdf_sha256(key_.value, root, seal_.salt, bytes_of("pairgate sealing key 1"));
    Bytes check(check_size);
    openssl::hkdf_sha256(check, root, seal_.salt, bytes_of("pairgate seal check 1"));
    return check;
  });
}

void Sealer::lock(const KeyRecord& key, VersionRecord& version, ByteView secret) const {
  const std::size_t tag_start = nonce_size + secret.size();
  Bytes sealed(tag_start + tag_size);
  openssl::fill_random({sealed.data(), nonce_size});
  Gcm gcm(Gcm::Direction::encrypt, key_.value, sealed.data(), associated_data(key, version));
  gcm.update(&sealed[nonce_size], secret);
  require(gcm.finish());
  gcm.exchange_tag(EVP_CTRL_AEAD_GET_TAG, &sealed[tag_start]);
  version.sealed = std::move(sealed);
}

std::size_t Sealer::secret_size(const VersionRecord& version) {
  return std::max(version.sealed.size(), nonce_size + tag_size) - nonce_size - tag_size;
}

bool Sealer::unlock(const KeyRecord& key, const VersionRecord& version, Secret& secret) const {
  const Bytes& sealed = version.sealed;
  if (sealed.size() < nonce_size + tag_size) return false;
  secret.resize(secret_size(version));
  const std::size_t tag_start = nonce_size + secret.size();
  Gcm gcm(Gcm::Direction::decrypt, key_.value, sealed.data(), associated_data(key, version));
  gcm.update(secret.data(), {&sealed[nonce_size], secret.size()});
  std::array<std::uint8_t, tag_size> tag{};
  std::copy_n(&sealed[tag_start], tag_size, tag.begin());
  gcm.exchange_tag(EVP_CTRL_AEAD_SET_TAG, tag.data());
  return gcm.finish();
}

Bytes fingerprint(ByteView secret) {
  const auto digest =
      openssl::Sha256().add(bytes_of("pairgate fingerprint 1")).add(secret).finish();
  return {digest.begin(), digest.end()};
}

}  // namespace pairgate::keys
