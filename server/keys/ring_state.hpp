// What the two source files of KeyRing share.
#pragma once

#include <mutex>

#include "keys/key_ring.hpp"
#include "keys/listing.hpp"
#include "refusal/refusal.hpp"

namespace pairgate::keys {

using Code = Refusal::Code;
using Entry = KeyIndex::Entry;
using Numbers = std::vector<std::uint32_t>;

inline KeyRing::KeyPtr key_of(const Entry& entry) {
  return entry ? KeyRing::KeyPtr(entry, &entry->key()) : nullptr;
}

inline std::string about(std::string_view name) { return "key \"" + std::string(name) + '"'; }

template <class... States>
Numbers in_state(std::span<const Version> versions, States... states) {
  Numbers numbers;
  for (const Version& version : versions) {
    if (((version.state == states) || ...)) numbers.push_back(version.number);
  }
  return numbers;
}

struct KeyRing::State {
  State(KeyStore& key_store, WrappingKey key) : store(key_store), wrapping_key(std::move(key)) {}

  KeyStore& store;
  const WrappingKey wrapping_key;  // a restore may bring another seal

  // Held through a change, the write included. Its holder may read `index` without `reading`.
  std::mutex changing;
  StoredKey::SealerPtr sealer;
  bool is_current = false;  // the last load succeeded

  std::mutex reading;
  KeyIndex index;
  bool is_loaded = false;

  Entry find(std::string_view name);
  Entry get(std::string_view name);
  Entry get_for(KeyPurpose wanted, std::string_view name, std::uint32_t number);

  template <class Action>
  auto change(Action action) {
    const std::lock_guard lock(changing);
    if (!is_current) {
      throw Refusal(Code::unavailable, "STORAGE_FAILED",
                    "the stored keys are not loaded, so nothing was changed: repeat it later");
    }
    return with_stack_wiped(action);
  }

  // The rest are for the holder of `changing`.
  void load();
  // False if it takes a whole load, as lost versions do.
  bool load_changes();
  KeyPtr save(StoredKey key, Numbers changed, const Listing& listing = {});
  KeyPtr add_version(StoredKey key, const std::function<KeyPair()>& make_pair,
                     std::string_view request_id, const Occasion& occasion);
  KeyPtr add_random_version(const StoredKey& key, std::string_view request_id,
                            const Occasion& occasion);
  KeyPtr set_state(const Entry& entry, const Numbers& numbers, KeyState state);
  void refuse_other_use(const Bytes& print, const KeySpec& spec);
};

}  // namespace pairgate::keys
