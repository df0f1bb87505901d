// EIP-2335, "Decryption key", and the most that a keystore may make it cost.
#pragma once

#include <array>
#include <variant>

#include "pairgate/types.hpp"

namespace pairgate::keystore {

struct Scrypt {
  static constexpr std::uint64_t most_memory = std::uint64_t{1} << 30;
  static constexpr std::uint64_t most_work = std::uint64_t{1} << 24;
  static constexpr std::uint64_t most_n = most_memory / 128;
  // Besides its n blocks, scrypt fills and hashes 128 r p bytes.
  static constexpr std::uint64_t most_r = 1024;
  static constexpr std::uint64_t most_p = 64;

  std::uint64_t n = 0;
  std::uint64_t r = 0;
  std::uint64_t p = 0;
};

struct Pbkdf2 {
  static constexpr std::uint64_t most_c = 10'000'000;

  std::uint64_t c = 0;
};

struct Kdf {
  std::variant<Scrypt, Pbkdf2> cost;
  Bytes salt;
};

// Only these bytes are ever used, and with either KDF they are the same whatever `dklen` is.
using DecryptionKey = std::array<std::uint8_t, 32>;
inline constexpr std::uint64_t most_dklen = 1024;

// Takes parameters that are each within their own limit. Throws std::invalid_argument if together
// they are invalid or cost too much.
void check_cost(const Scrypt& cost);

void derive_key(DecryptionKey& key, const Kdf& kdf, std::span<const char> password);

}  // namespace pairgate::keystore
