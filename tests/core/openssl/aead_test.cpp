#include "openssl/aead.hpp"

#include "support/catch.hpp"

namespace pairgate::test {

using openssl::Aead;

TEST_CASE("a sealed text opens only as it was sealed, with a cipher that has been used before") {
  const auto cipher = GENERATE(Aead::Cipher::aes_256_gcm, Aead::Cipher::chacha20_poly1305);
  const std::array<std::uint8_t, 32> key{1};
  const std::array<std::uint8_t, Aead::nonce_size> nonce{2};
  const std::array<std::uint8_t, Aead::nonce_size> other_nonce{3};
  const Bytes associated{4};
  Aead aead(cipher, key);
  for (const std::size_t size : {0, 1, 100}) {
    const Bytes plain(size, 5);
    Bytes sealed(size + Aead::tag_size);
    aead.seal(sealed, plain, nonce, associated);

    Bytes opened(size);
    CHECK_FALSE(aead.open(opened, sealed, nonce));
    CHECK_FALSE(aead.open(opened, sealed, other_nonce, associated));
    CHECK(aead.open(opened, sealed, nonce, associated));
    CHECK(Aead(cipher, key).open(opened, sealed, nonce, associated));
    CHECK(opened == plain);
    sealed[0] ^= 1;
    CHECK_FALSE(aead.open(opened, sealed, nonce, associated));
    CHECK_THROWS(aead.open(opened, ByteView(sealed).subspan(1), nonce));
  }
}

}  // namespace pairgate::test
