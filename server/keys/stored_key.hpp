#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "keys/key.hpp"
#include "keys/sealer.hpp"
#include "pairgate/bls.hpp"

namespace pairgate::keys {

// One key's record, beside what checking it has shown. Calls throw Refusal as KeyRing's do. All but
// sign() leave it to the caller to wipe the stack.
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

  // Returns the new version's number.
  std::uint32_t add_version(const bls::SecretKey& secret, std::string_view request_id);
  // A destroyed version holds zeros in place of its secret, so its record is still checked.
  void set_state(std::uint32_t number, KeyState state);
  // The record with every secret under another sealer. Corrupt versions stay as they are.
  KeyRecord resealed(const Sealer& sealer) const;

  // Of a version that is enabled.
  std::vector<Bytes> sign(const Version& version, std::span<const ByteView> messages,
                          std::string_view dst) const;

 private:
  void open(const Version& version, Secret& secret) const;

  SealerPtr sealer_;
  KeyRecord record_;
  Key key_;
};

}  // namespace pairgate::keys
