// EIP-2335, "Password verification" and "Secret decryption".
#include <openssl/crypto.h>
#include <openssl/evp.h>

#include "base/password.hpp"
#include "base/wipe.hpp"
#include "keystore/document.hpp"
#include "openssl/objects.hpp"
#include "openssl/sha256.hpp"
#include "pairgate/keystore.hpp"

namespace pairgate::keystore {
namespace {

using Secret = std::array<std::uint8_t, secret_size>;

// The first half of the key decrypts, and the second half shows that the password is right.
bool is_right(const DecryptionKey& key, const Document& document) {
  const auto checksum =
      openssl::Sha256().add(std::span(key).last<16>()).add(document.ciphertext).finish();
  return CRYPTO_memcmp(checksum.data(), document.checksum.data(), checksum.size()) == 0;
}

void decrypt(Secret& secret, const Document& document, const DecryptionKey& key) {
  const openssl::Owned<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free> cipher(EVP_CIPHER_CTX_new());
  constexpr int size = secret_size;
  int written = 0;
  const bool done = cipher &&
                    EVP_DecryptInit_ex2(cipher.get(), EVP_aes_128_ctr(), key.data(),
                                        document.iv.data(), nullptr) == 1 &&
                    EVP_DecryptUpdate(cipher.get(), secret.data(), &written,
                                      document.ciphertext.data(), size) == 1;
  openssl::require(done && written == size, "AES-128-CTR");
}

bls::SecretKey key_of(const Secret& secret) {
  try {
    return bls::SecretKey::from_bytes(Suite::g2_pop, secret);
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(std::string("the keystore holds no BLS12-381 key: ") +
                                error.what());
  }
}

bls::SecretKey unlock(const Document& document, std::string_view password) {
  Wiped<DecryptionKey> key;
  const auto prepared = prepare_password(password);
  derive_key(key.value, document.kdf, prepared);
  if (!is_right(key.value, document)) {
    throw std::invalid_argument(
        std::string("wrong password, or a damaged keystore: the checksum does not match (") +
        (prepared.empty() ? "the password is empty)" : "any spaces round a password count)"));
  }
  Wiped<Secret> secret;
  decrypt(secret.value, document, key.value);
  return key_of(secret.value);
}

}  // namespace
}  // namespace pairgate::keystore

namespace pairgate::bls {

SecretKey open_keystore(std::string_view json, std::string_view password) {
  const keystore::Document document = keystore::read_document(json);
  SecretKey key = with_stack_wiped([&] { return keystore::unlock(document, password); });
  // The checksum does not cover the IV, so only this shows that a damaged one gave another secret.
  if (document.public_key && *document.public_key != key.public_key()) {
    throw std::invalid_argument(
        "the keystore's `pubkey` is not the public key of its secret: the file is damaged or was "
        "edited");
  }
  return key;
}

}  // namespace pairgate::bls
