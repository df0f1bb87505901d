#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "keys/key.hpp"
#include "keys/sealer.hpp"
#include "pairgate/bls.hpp"

namespace pairgate::keys {

struct KeyPair {
  Secret secret;  // empty for a version that is lost
  Bytes public_key;
  Secret seed{};  // of a token key's next version; if it is empty, one is drawn

  static KeyPair of(const bls::SecretKey& key);
  static KeyPair generate(Suite suite);
};

// The spec of the key named list_key_name.
KeySpec list_key_spec();

// One key's record, beside what checking it has shown. Calls throw Refusal as KeyRing's do. All but
// use() and sign() leave it to the caller to wipe the stack.
class StoredKey {
 public:
  using SealerPtr = std::shared_ptr<const Sealer>;

  // With no versions yet.
  StoredKey(const KeySpec& spec, SealerPtr sealer);
  // From any record. A version that is missing, or is not as it was sealed, is corrupt.
  StoredKey(KeyRecord record, SealerPtr sealer);

  const Key& key() const { return key_; }
  // Its versions are in step with the key's.
  const KeyRecord& record() const { return record_; }

  // The newest, for 0.
  const Version& version(std::uint32_t number) const;
  // Every one, for 0.
  std::span<const Version> versions(std::uint32_t number) const;
  // The number of the version, from `first` on, that this request made, or 0.
  std::uint32_t made_by(std::string_view request_id, std::uint32_t first) const;
  // Throws the reason why a version that is not enabled cannot be used.
  [[noreturn]] void refuse(const Version& version) const;

  // For a version that is not corrupt.
  bool has_secret(std::uint32_t number) const;
  // The record, with only these versions.
  KeyRecord record_of(const Numbers& numbers) const;
  bool is_full() const;

  // Whether it has a sound seed that follows its newest version.
  bool has_seed() const;
  // The version that this seed gives, if so.
  std::optional<KeyPair> renewal() const;
  void set_seed(ByteView seed);

  // These take from another database's copy of this key: a version that is not corrupt there; and
  // its seed, if that follows the newest version here, or else no seed.
  void adopt(const StoredKey& other, std::uint32_t number);
  void adopt_seed(const StoredKey* other);

  // Returns the new version's number.
  std::uint32_t add_version(const KeyPair& pair, std::string_view request_id, std::int64_t now);
  // A destroyed version holds zeros in place of its secret, so its record is still checked.
  void set_state(std::uint32_t number, KeyState state);
  // The record with every secret under another sealer. Corrupt versions stay as they are.
  KeyRecord resealed(const Sealer& sealer) const;

  // Both take a version that is enabled. The secret lasts only as long as the action.
  void use(const Version& version, const std::function<void(ByteView)>& action) const;
  std::vector<Bytes> sign(const Version& version, std::span<const ByteView> messages,
                          std::string_view dst) const;

 private:
  void open(const Version& version, Secret& secret) const;
  bool open_seed(const Version& follows, Secret& seed) const;

  SealerPtr sealer_;
  KeyRecord record_;
  Key key_;
};

}  // namespace pairgate::keys
