// The hash functions that suites name, behind one interface.
#pragma once

#include "openssl/sha256.hpp"

namespace pairgate::hash {

enum class Function { sha256, sha512, keccak256 };

// For one digest after another. Throws std::runtime_error if OpenSSL fails.
class Hasher {
 public:
  static constexpr std::size_t largest_block = 136;
  // Zero past digest_size().
  using Digest = std::array<std::uint8_t, 64>;

  static std::unique_ptr<Hasher> of(Function function);
  virtual ~Hasher() = default;

  virtual std::size_t block_size() const = 0;
  virtual std::size_t digest_size() const = 0;
  virtual Hasher& add(ByteView bytes) = 0;
  // Also starts the next digest.
  virtual Digest finish() = 0;
};

}  // namespace pairgate::hash
