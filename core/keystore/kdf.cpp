#include "keystore/kdf.hpp"

#include <fmt/format.h>
#include <openssl/evp.h>

#include <bit>

namespace pairgate::keystore {
namespace {

std::uint64_t memory_of(const Scrypt& cost) { return 128 * cost.n * cost.r; }

std::string in_mebibytes(std::uint64_t bytes) {
  constexpr std::uint64_t mebibyte = 1 << 20;
  return std::to_string((bytes + mebibyte - 1) / mebibyte) + " MiB";
}

void run(const Scrypt& cost, std::span<const char> password, ByteView salt, DecryptionKey& key) {
  // OpenSSL counts its working blocks too.
  constexpr std::uint64_t allowance = 2 * Scrypt::most_memory;
  if (EVP_PBE_scrypt(password.data(), password.size(), salt.data(), salt.size(), cost.n, cost.r,
                     cost.p, allowance, key.data(), key.size()) != 1) {
    throw std::runtime_error("OpenSSL could not compute scrypt, for which this keystore needs " +
                             in_mebibytes(memory_of(cost)) + " of memory");
  }
}

void run(const Pbkdf2& cost, std::span<const char> password, ByteView salt, DecryptionKey& key) {
  if (PKCS5_PBKDF2_HMAC(password.data(), static_cast<int>(password.size()), salt.data(),
                        static_cast<int>(salt.size()), static_cast<int>(cost.c), EVP_sha256(),
                        static_cast<int>(key.size()), key.data()) != 1) {
    throw std::runtime_error("OpenSSL could not compute PBKDF2");
  }
}

}  // namespace

void check_cost(const Scrypt& cost) {
  // Both rules are from RFC 7914, §2.
  if (!std::has_single_bit(cost.n)) {
    throw std::invalid_argument("the keystore's scrypt cost n is not a power of two");
  }
  if (static_cast<std::uint64_t>(std::countr_zero(cost.n)) >= 16 * cost.r) {
    throw std::invalid_argument("the keystore's scrypt cost n is not below 2^(16 r)");
  }
  if (memory_of(cost) > Scrypt::most_memory) {
    throw std::invalid_argument(
        fmt::format("the keystore's scrypt would take {} of memory, and the limit is {}",
                    in_mebibytes(memory_of(cost)), in_mebibytes(Scrypt::most_memory)));
  }
  if (const std::uint64_t work = cost.n * cost.r * cost.p; work > Scrypt::most_work) {
    throw std::invalid_argument(fmt::format(
        "the keystore's scrypt would take too long: n * r * p is {}, and the limit is {}", work,
        Scrypt::most_work));
  }
}

void derive_key(DecryptionKey& key, const Kdf& kdf, std::span<const char> password) {
  std::visit([&](const auto& cost) { run(cost, password, kdf.salt, key); }, kdf.cost);
}

}  // namespace pairgate::keystore
