// A sealed value is the byte 1, the salt, a nonce, the ciphertext and a tag.
#include "secrets/box.hpp"

#include <openssl/evp.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "openssl/aead.hpp"
#include "openssl/hkdf.hpp"
#include "openssl/random.hpp"

namespace pairgate::secrets {
namespace {

using openssl::Aead;

constexpr std::uint8_t box_format = 1;
constexpr std::size_t cipher_key_size = 32;
constexpr std::size_t nonce_offset = 1 + Box::Salt().size();
constexpr std::size_t text_offset = nonce_offset + Aead::nonce_size;
constexpr std::size_t max_salts = 16;

// With scrypt, in 128 MiB.
SecretBytes stretched(ByteView passphrase, ByteView salt) {
  SecretBytes key(cipher_key_size);
  if (EVP_PBE_scrypt(reinterpret_cast<const char*>(passphrase.data()), passphrase.size(),
                     salt.data(), salt.size(), 1 << 17, 8, 1, 256 << 20, key.data(),
                     key.size()) != 1)
    throw std::runtime_error("there is not enough memory to stretch the passphrase");
  return key;
}

Aead cipher_under(const SecretBytes& key) {
  return {Aead::Cipher::aes_256_gcm, ByteView(key).first<cipher_key_size>()};
}

}  // namespace

Box::Box(WrappingKey key, const Salt& salt) : salt_(salt), key_(std::move(key)) {}

Box::Box(std::function<WrappingKey()> fetch, const Box* earlier)
    : fetch_(std::move(fetch)), earlier_(earlier) {}

void Box::prepare() const { key_for(salt_); }

SecretBytes Box::key_for(const Salt& salt) const {
  const std::scoped_lock lock(mutex_);
  if (const auto known = derived_.find(salt); known != derived_.end()) return known->second;
  if (!key_) key_ = fetch_();
  const ByteView given = key_->bytes();
  const SecretBytes root =
      key_->is_passphrase() ? stretched(given, salt) : SecretBytes(given.begin(), given.end());
  SecretBytes key(cipher_key_size);
  openssl::hkdf_sha256(key, root, salt, view_of("pairgate box 1"));
  if (derived_.size() == max_salts) derived_.clear();
  return derived_[salt] = key;
}

Bytes Box::seal(ByteView plain, std::string_view label) const {
  Bytes sealed(text_offset + plain.size() + Aead::tag_size);
  sealed[0] = box_format;
  std::ranges::copy(salt_, sealed.begin() + 1);
  const auto nonce = std::span(sealed).subspan<nonce_offset, Aead::nonce_size>();
  openssl::fill_random(nonce);
  cipher_under(key_for(salt_))
      .seal(std::span(sealed).subspan(text_offset), plain, nonce, view_of(label));
  return sealed;
}

std::optional<SecretBytes> Box::open_own(ByteView sealed, std::string_view label) const {
  if (sealed.size() < text_offset + Aead::tag_size || sealed[0] != box_format) return std::nullopt;
  Salt salt;
  std::ranges::copy(sealed.subspan(1, salt.size()), salt.begin());
  SecretBytes plain(sealed.size() - text_offset - Aead::tag_size);
  if (!cipher_under(key_for(salt))
           .open(plain, sealed.subspan(text_offset),
                 sealed.subspan<nonce_offset, Aead::nonce_size>(), view_of(label)))
    return std::nullopt;
  return plain;
}

std::optional<SecretBytes> Box::open(ByteView sealed, std::string_view label) const {
  if (earlier_ != nullptr) {
    if (auto plain = earlier_->open(sealed, label)) return plain;
  }
  return open_own(sealed, label);
}

bool Box::is_own(ByteView sealed, std::string_view label) const {
  return open_own(sealed, label).has_value();
}

}  // namespace pairgate::secrets
