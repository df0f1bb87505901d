#include "openssl/aead.hpp"

#include <algorithm>
#include <array>

namespace pairgate::openssl {
namespace {

constexpr const char* task = "an authenticated cipher";

}  // namespace

Aead::Aead(Cipher cipher, std::span<const std::uint8_t, 32> key) {
  static const std::array methods{EVP_CIPHER_fetch(nullptr, "AES-256-GCM", nullptr),
                                  EVP_CIPHER_fetch(nullptr, "ChaCha20-Poly1305", nullptr)};
  const EVP_CIPHER* const method = methods.at(static_cast<std::size_t>(cipher));
  require(context_ && method != nullptr &&
              EVP_EncryptInit_ex2(context_.get(), method, key.data(), nullptr, nullptr) == 1,
          task);
}

void Aead::seal(std::span<std::uint8_t> sealed, ByteView plain, Nonce nonce, ByteView associated) {
  require(sealed.size() == plain.size() + tag_size, task);
  run(true, sealed.data(), plain, nonce, associated);
  require(finish() && EVP_CIPHER_CTX_ctrl(context_.get(), EVP_CTRL_AEAD_GET_TAG, tag_size,
                                          &sealed[plain.size()]) == 1,
          task);
}

bool Aead::open(std::span<std::uint8_t> plain, ByteView sealed, Nonce nonce, ByteView associated) {
  require(sealed.size() == plain.size() + tag_size, task);
  run(false, plain.data(), sealed.first(plain.size()), nonce, associated);
  std::array<std::uint8_t, tag_size> tag{};
  std::copy_n(&sealed[plain.size()], tag_size, tag.begin());
  require(EVP_CIPHER_CTX_ctrl(context_.get(), EVP_CTRL_AEAD_SET_TAG, tag_size, tag.data()) == 1,
          task);
  return finish();
}

void Aead::run(bool encrypts, std::uint8_t* out, ByteView in, Nonce nonce, ByteView associated) {
  const auto update = [&](std::uint8_t* to, ByteView from) {
    int size = 0;
    return from.empty() || EVP_CipherUpdate(context_.get(), to, &size, from.data(),
                                            static_cast<int>(from.size())) == 1;
  };
  require(EVP_CipherInit_ex2(context_.get(), nullptr, nullptr, nonce.data(), encrypts ? 1 : 0,
                             nullptr) == 1 &&
              update(nullptr, associated) && update(out, in),
          task);
}

bool Aead::finish() {
  std::uint8_t nothing = 0;
  int size = 0;
  return EVP_CipherFinal_ex(context_.get(), &nothing, &size) == 1;
}

}  // namespace pairgate::openssl
