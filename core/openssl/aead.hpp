// Authenticated encryption. Throws std::runtime_error if OpenSSL fails.
#pragma once

#include <openssl/evp.h>

#include "base/bytes.hpp"
#include "openssl/objects.hpp"

namespace pairgate::openssl {

// Under one key, for one thread. A sealed text is the ciphertext, and then a tag.
class Aead {
 public:
  enum class Cipher { aes_256_gcm, chacha20_poly1305 };
  static constexpr std::size_t nonce_size = 12;
  static constexpr std::size_t tag_size = 16;
  using Nonce = std::span<const std::uint8_t, nonce_size>;

  Aead(Cipher cipher, std::span<const std::uint8_t, 32> key);

  // In both, `sealed` has tag_size bytes more than `plain`.
  void seal(std::span<std::uint8_t> sealed, ByteView plain, Nonce nonce, ByteView associated = {});
  // If this is false, `plain` holds bytes that must not be used.
  [[nodiscard]] bool open(std::span<std::uint8_t> plain, ByteView sealed, Nonce nonce,
                          ByteView associated = {});

 private:
  void run(bool encrypts, std::uint8_t* out, ByteView in, Nonce nonce, ByteView associated);
  bool finish();

  Owned<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free> context_{EVP_CIPHER_CTX_new()};
};

}  // namespace pairgate::openssl
