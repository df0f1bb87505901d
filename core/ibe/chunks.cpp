#include "ibe/chunks.hpp"

#include <openssl/evp.h>

#include "base/packing.hpp"
#include "openssl/hkdf.hpp"
#include "openssl/objects.hpp"
#include "openssl/sha256.hpp"

namespace pairgate::ibe {
namespace {

constexpr std::size_t chunk_size = 64 << 10;
constexpr std::size_t tag_size = 16;

void require(bool succeeded) { openssl::require(succeeded, "ChaCha20-Poly1305"); }

class ChunkCipher {
 public:
  enum class Direction { open = 0, seal = 1 };

  ChunkCipher(Direction direction, ByteView file_key, ByteView salt) {
    static const EVP_CIPHER* const cipher = EVP_CIPHER_fetch(nullptr, "ChaCha20-Poly1305", nullptr);
    Wiped<std::array<std::uint8_t, 32>> key;
    openssl::hkdf_sha256(key.value, file_key, salt, view_of("payload"));
    require(context_ && cipher != nullptr &&
            EVP_CipherInit_ex2(context_.get(), cipher, key.value.data(), nullptr,
                               static_cast<int>(direction), nullptr) == 1);
  }

  ByteView seal(ByteView chunk, std::uint64_t number, bool is_last) {
    run(chunk, number, is_last);
    require(finish() && exchange_tag(EVP_CTRL_AEAD_GET_TAG, chunk.size()));
    return out_;
  }

  // The chunk has its tag. If this is true, opened() is its plaintext.
  bool open(ByteView chunk, std::uint64_t number, bool is_last) {
    const std::size_t size = chunk.size() - tag_size;
    run(chunk.first(size), number, is_last);
    std::copy_n(&chunk[size], tag_size, &out_[size]);
    require(exchange_tag(EVP_CTRL_AEAD_SET_TAG, size));
    return finish();
  }

  ByteView opened() const { return ByteView(out_).first(out_.size() - tag_size); }

 private:
  void run(ByteView in, std::uint64_t number, bool is_last) {
    Bytes nonce(3);
    put_number(nonce, number, 8);
    nonce.push_back(is_last ? 1 : 0);
    out_.resize(in.size() + tag_size);
    int size = 0;
    require(EVP_CipherInit_ex2(context_.get(), nullptr, nullptr, nonce.data(), -1, nullptr) == 1 &&
            (in.empty() || EVP_CipherUpdate(context_.get(), out_.data(), &size, in.data(),
                                            static_cast<int>(in.size())) == 1));
  }

  bool exchange_tag(int command, std::size_t place) {
    return EVP_CIPHER_CTX_ctrl(context_.get(), command, tag_size, &out_[place]) == 1;
  }

  bool finish() {
    int size = 0;
    return EVP_CipherFinal_ex(context_.get(), out_.data(), &size) == 1;
  }

  openssl::Owned<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free> context_{EVP_CIPHER_CTX_new()};
  SecretBytes out_;
};

}  // namespace

void seal_chunks(ByteView file_key, ByteView salt, Input& plaintext, const ByteWriter& out) {
  ChunkCipher cipher(ChunkCipher::Direction::seal, file_key, salt);
  bool is_last = false;
  for (std::uint64_t number = 0; !is_last; ++number) {
    is_last = plaintext.peek(chunk_size + 1).size() <= chunk_size;
    out(cipher.seal(plaintext.take(chunk_size), number, is_last));
  }
}

void open_chunks(ByteView file_key, ByteView salt, Input& ciphertext, const ByteWriter& out) {
  constexpr std::size_t full_size = chunk_size + tag_size;
  ChunkCipher cipher(ChunkCipher::Direction::open, file_key, salt);
  bool is_last = false;
  for (std::uint64_t number = 0; !is_last; ++number) {
    is_last = ciphertext.peek(full_size + 1).size() <= full_size;
    const ByteView chunk = ciphertext.take(full_size);
    // Only an empty plaintext has an empty chunk.
    if (chunk.size() < tag_size + (number == 0 ? 0 : 1))
      throw DecryptionError("the ciphertext is cut off");
    if (!cipher.open(chunk, number, is_last)) {
      if (cipher.open(chunk, number, !is_last)) {
        throw DecryptionError(is_last ? "the ciphertext is cut off"
                                      : "the ciphertext has bytes past its end");
      }
      throw DecryptionError("the ciphertext is changed or cut off, in its 64 KiB chunk number " +
                            std::to_string(number + 1));
    }
    out(cipher.opened());
  }
}

}  // namespace pairgate::ibe
