#include "hash/hasher.hpp"

#include <nettle/sha3.h>
#include <openssl/evp.h>

#include "base/wipe.hpp"
#include "openssl/objects.hpp"

namespace pairgate::hash {
namespace {

class Sha2 final : public Hasher {
 public:
  explicit Sha2(const EVP_MD* algorithm) : algorithm_(algorithm) {
    require(algorithm != nullptr && context_ &&
            EVP_DigestInit_ex2(context_.get(), algorithm, nullptr) == 1);
  }

  std::size_t block_size() const override { return EVP_MD_get_block_size(algorithm_); }
  std::size_t digest_size() const override { return EVP_MD_get_size(algorithm_); }

  Hasher& add(ByteView bytes) override {
    require(EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()) == 1);
    return *this;
  }

  Digest finish() override {
    Digest digest{};
    require(EVP_DigestFinal_ex(context_.get(), digest.data(), nullptr) == 1 &&
            EVP_DigestInit_ex2(context_.get(), nullptr, nullptr) == 1);
    return digest;
  }

 private:
  static void require(bool succeeded) { openssl::require(succeeded, "SHA-2"); }

  const EVP_MD* algorithm_;
  openssl::Owned<EVP_MD_CTX, EVP_MD_CTX_free> context_{EVP_MD_CTX_new()};
};

// Ethereum's, which is SHA3-256 with the original padding. OpenSSL 3.0 has neither it nor the
// permutation, which is Nettle's.
class Keccak256 final : public Hasher {
 public:
  std::size_t block_size() const override { return SHA3_256_BLOCK_SIZE; }
  std::size_t digest_size() const override { return SHA3_256_DIGEST_SIZE; }

  Hasher& add(ByteView bytes) override {
    for (const std::uint8_t byte : bytes) {
      absorb(used_++, byte);
      if (used_ < block_size()) continue;
      sha3_permute(&state_.value);
      used_ = 0;
    }
    return *this;
  }

  Digest finish() override {
    absorb(used_, 0x01);
    absorb(block_size() - 1, 0x80);
    sha3_permute(&state_.value);
    Digest digest{};
    for (std::size_t i = 0; i < digest_size(); ++i)
      digest[i] = static_cast<std::uint8_t>(state_.value.a[i / 8] >> (8 * (i % 8)));
    state_.value = {};
    used_ = 0;
    return digest;
  }

 private:
  void absorb(std::size_t place, std::uint64_t byte) {
    state_.value.a[place / 8] ^= byte << (8 * (place % 8));
  }

  Wiped<sha3_state> state_;
  std::size_t used_ = 0;
};

}  // namespace

std::unique_ptr<Hasher> Hasher::of(Function function) {
  if (function == Function::keccak256) return std::make_unique<Keccak256>();
  // Fetched once, since a lookup takes a lock and costs more than a short digest.
  static const EVP_MD* const sha256 = EVP_MD_fetch(nullptr, "SHA256", nullptr);
  static const EVP_MD* const sha512 = EVP_MD_fetch(nullptr, "SHA512", nullptr);
  return std::make_unique<Sha2>(function == Function::sha256 ? sha256 : sha512);
}

}  // namespace pairgate::hash
