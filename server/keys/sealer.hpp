// Format 1 of sealed secrets, which docs/guides/keys.md describes.
#pragma once

#include <array>
#include <cstdint>

#include "base/wipe.hpp"
#include "keys/key_store.hpp"
#include "keys/wrapping_key.hpp"

namespace pairgate::keys {

using Secret = SecretBytes;

// The wrapping key is not the one that made a seal.
class WrongWrappingKey : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

// Encrypts a version's secret, and binds it to every other field of its record and to its key's
// name, purpose, suite and dst. Safe to share between threads.
class Sealer {
 public:
  // With a new seal.
  explicit Sealer(const WrappingKey& wrapping_key);
  // Throws WrongWrappingKey, or std::invalid_argument if the seal is missing or damaged.
  Sealer(const WrappingKey& wrapping_key, const std::optional<Seal>& seal);

  const Seal& seal() const { return seal_; }

  // Sets `version.sealed`.
  void lock(const KeyRecord& key, VersionRecord& version, ByteView secret) const;
  // Of the secret that is sealed there, whether or not it opens.
  static std::size_t secret_size(const VersionRecord& version);
  // False unless all is as lock() left it.
  [[nodiscard]] bool unlock(const KeyRecord& key, const VersionRecord& version,
                            Secret& secret) const;

 private:
  // Sets the key, and gives the seal's check.
  Bytes derive(const WrappingKey& wrapping_key);

  Seal seal_;
  Wiped<std::array<std::uint8_t, 32>> key_;
};

// Recognises a secret, and tells no more about it than its public key does.
Bytes fingerprint(ByteView secret);

}  // namespace pairgate::keys
