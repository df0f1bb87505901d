// Sealed secrets, which docs/guides/keys.md describes. Format 2 differs from 1 only in the seal's
// check, and says that the callers' records are authenticated.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>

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
  using Key = Wiped<std::array<std::uint8_t, 32>>;

  // With a new seal.
  explicit Sealer(const WrappingKey& wrapping_key);
  // Throws WrongWrappingKey, or std::invalid_argument if the seal is missing or damaged.
  Sealer(const WrappingKey& wrapping_key, const std::optional<Seal>& seal);

  const Seal& seal() const { return seal_; }
  // The same, but with a seal of the newest format. Only the wrapping key can make its check.
  std::shared_ptr<const Sealer> upgraded() const;
  bool is_upgraded() const { return seal_.check == newest_check_; }
  // For another use, which the label names.
  void derive_key(Key& key, std::string_view label) const;

  // Sets `version.sealed`.
  void lock(const KeyRecord& key, VersionRecord& version, ByteView secret) const;
  // Of the secret that is sealed there, whether or not it opens.
  static std::size_t secret_size(const VersionRecord& version);
  // False unless all is as lock() left it.
  [[nodiscard]] bool unlock(const KeyRecord& key, const VersionRecord& version,
                            Secret& secret) const;

 private:
  Sealer() = default;
  // Sets the key and the newest check, and gives the check of format 1.
  Bytes derive(const WrappingKey& wrapping_key);

  Seal seal_;
  Bytes newest_check_;
  Key key_;
};

// The sealer for whichever seal a store has now, as a restore may bring another. It keeps the last,
// since a passphrase is slow. Safe to share between threads.
class Sealers {
 public:
  explicit Sealers(WrappingKey wrapping_key) : wrapping_key_(std::move(wrapping_key)) {}

  // Throws as Sealer's constructor does.
  std::shared_ptr<const Sealer> open(const std::optional<Seal>& seal);
  std::shared_ptr<const Sealer> make_new();

 private:
  const WrappingKey wrapping_key_;
  std::mutex mutex_;
  std::shared_ptr<const Sealer> last_;
};

// Recognises a secret, and tells no more about it than its public key does.
Bytes fingerprint(ByteView secret);

}  // namespace pairgate::keys
