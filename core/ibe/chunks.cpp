#include "ibe/chunks.hpp"

#include "base/packing.hpp"
#include "openssl/aead.hpp"
#include "openssl/hkdf.hpp"

namespace pairgate::ibe {
namespace {

using openssl::Aead;

constexpr std::size_t chunk_size = 64 << 10;
constexpr std::size_t tag_size = Aead::tag_size;

Aead payload_cipher(ByteView file_key, ByteView salt) {
  Wiped<std::array<std::uint8_t, 32>> key;
  openssl::hkdf_sha256(key.value, file_key, salt, view_of("payload"));
  return {Aead::Cipher::chacha20_poly1305, key.value};
}

Bytes nonce_of(std::uint64_t number, bool is_last) {
  Bytes nonce(3);
  put_number(nonce, number, 8);
  nonce.push_back(is_last ? 1 : 0);
  return nonce;
}

}  // namespace

void seal_chunks(ByteView file_key, ByteView salt, Input& plaintext, const ByteWriter& out) {
  Aead cipher = payload_cipher(file_key, salt);
  Bytes sealed;
  bool is_last = false;
  for (std::uint64_t number = 0; !is_last; ++number) {
    is_last = plaintext.peek(chunk_size + 1).size() <= chunk_size;
    const ByteView chunk = plaintext.take(chunk_size);
    sealed.resize(chunk.size() + tag_size);
    cipher.seal(sealed, chunk, Aead::Nonce(nonce_of(number, is_last)));
    out(sealed);
  }
}

void open_chunks(ByteView file_key, ByteView salt, Input& ciphertext, const ByteWriter& out) {
  constexpr std::size_t full_size = chunk_size + tag_size;
  Aead cipher = payload_cipher(file_key, salt);
  SecretBytes opened;
  bool is_last = false;
  for (std::uint64_t number = 0; !is_last; ++number) {
    is_last = ciphertext.peek(full_size + 1).size() <= full_size;
    const ByteView chunk = ciphertext.take(full_size);
    // Only an empty plaintext has an empty chunk.
    if (chunk.size() < tag_size + (number == 0 ? 0 : 1))
      throw DecryptionError("the ciphertext is cut off");
    opened.resize(chunk.size() - tag_size);
    const auto opens = [&](bool as_last) {
      return cipher.open(opened, chunk, Aead::Nonce(nonce_of(number, as_last)));
    };
    if (!opens(is_last)) {
      if (opens(!is_last)) {
        throw DecryptionError(is_last ? "the ciphertext is cut off"
                                      : "the ciphertext has bytes past its end");
      }
      throw DecryptionError("the ciphertext is changed or cut off, in its 64 KiB chunk number " +
                            std::to_string(number + 1));
    }
    out(opened);
  }
}

}  // namespace pairgate::ibe
