#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "keys/ledger.hpp"
#include "keys/listing.hpp"
#include "keys/token_terms.hpp"

namespace pairgate::keys {

// The stored keys, held in memory with their secrets sealed. A secret is opened for one use, and
// wiped.
//
// Safe to share between threads. The const calls never wait on the disk, or on a change in
// progress. Calls throw Refusal, with the reasons that keys.proto and signing.proto list, and a
// `version` of 0 means what it does there.
class KeyRing {
 public:
  using KeyPtr = std::shared_ptr<const Key>;
  using ListPtr = std::shared_ptr<const token_list::KeyList>;

  struct Rotation {
    KeyPtr key;
    std::uint32_t version = 0;
  };

  struct Signatures {
    std::vector<Bytes> signatures;
    std::uint32_t version = 0;
  };

  struct Possession {
    Bytes proof;
    Bytes public_key;
    std::uint32_t version = 0;
    Suite suite{};
  };

  struct Fault {
    std::string name;  // as stored, so it may be any bytes
    std::uint32_t version = 0;
  };

  // Holds no keys until load(). Throws std::invalid_argument if the store is sealed under another
  // wrapping key.
  KeyRing(KeyStore& store, WrappingKey wrapping_key);

  // Reads and checks every key, and replaces those in memory. It may be called again at any time.
  // Throws as the constructor does, too. If it throws, the keys in memory stay, and changes are
  // refused until it succeeds.
  void load();
  // As load(), but reads only what has changed, where the store can tell.
  void refresh();
  // Whether load() has ever succeeded.
  bool is_loaded() const;
  std::size_t size() const;
  // The versions that are corrupt.
  std::vector<Fault> faults() const;

  // Null if there is none.
  KeyPtr find(std::string_view name) const;
  // Up to `limit` keys whose names start with `prefix` and follow `after`, in order. A name that
  // damage has made invalid is left out.
  std::vector<KeyPtr> list(std::string_view prefix, std::string_view after,
                           std::size_t limit) const;

  // The list of token keys. Null if it is corrupt.
  ListPtr token_keys() const;

  KeyPtr create(const KeySpec& spec, std::string_view request_id, const Occasion& occasion = {});
  KeyPtr import(const KeySpec& spec, ByteView secret, const Occasion& occasion = {});
  Rotation rotate(std::string_view name, std::string_view request_id,
                  const Occasion& occasion = {});
  KeyPtr disable(std::string_view name, std::uint32_t version);
  KeyPtr enable(std::string_view name, std::uint32_t version);
  KeyPtr destroy(std::string_view name, std::uint32_t version);

  // Adds a token key's next version, from its seed, and returns its number.
  std::uint32_t renew(std::string_view name, std::chrono::sys_seconds now);
  // Each second, so that it knows since when each version has been suspended.
  void note_standings(const Standings& standings, std::chrono::sys_seconds now);
  // Makes again, each as it was made on time, the renewals that fell due before a key's newest
  // version was suspended. They are suspended too. Returns how many there are.
  std::size_t renew_missed(const Standings& standings, std::chrono::sys_seconds now);
  // Gives a seed to each token key that needs one. After the first time, it does nothing until the
  // next load().
  void save_seeds();

  // Adds the entries of this server's signed list that a restore has lost, and returns how many.
  std::size_t take_back(const ListRecords& copy);

  // Throws unless the key has this purpose, and this version is enabled.
  KeyPtr usable(std::string_view name, std::uint32_t version, KeyPurpose purpose) const;
  // The same, and runs the action. The secret lasts only as long as that.
  void use(std::string_view name, std::uint32_t version, KeyPurpose purpose,
           const std::function<void(ByteView)>& action) const;

  Signatures sign(std::string_view name, std::uint32_t version,
                  std::span<const ByteView> messages) const;
  Possession prove_possession(std::string_view name, std::uint32_t version) const;

  // The same for the same label, in every process that has this store and its wrapping key.
  SecretBytes secret_for(std::string_view label) const;

 private:
  using Entry = KeyIndex::Entry;

  static KeyPtr key_of(const Entry& entry) {
    return entry ? KeyPtr(entry, &entry->key()) : nullptr;
  }
  Entry find_entry(std::string_view name) const;
  Entry get(std::string_view name) const;
  Entry get_for(KeyPurpose wanted, std::string_view name, std::uint32_t number) const;
  template <class Action>
  auto change(Action action) {
    const std::lock_guard lock(changing_);
    require_current();
    return with_stack_wiped(action);
  }

  // These are for the holder of `changing_`.
  void require_current() const;
  void load_all();
  // False if it takes a whole load, as lost versions do.
  bool load_changes();
  KeyPtr save(StoredKey key, Numbers changed, const Listing& listing = {});
  KeyPtr add_version(StoredKey key, const std::function<KeyPair()>& make_pair,
                     std::string_view request_id, const Occasion& occasion);
  KeyPtr add_random_version(const StoredKey& key, std::string_view request_id,
                            const Occasion& occasion);
  KeyPtr set_state(const Entry& entry, const Numbers& numbers, KeyState state);
  void put_back(const ListRecords& missing);
  // Those that lack a seed, or have versions that only the list has.
  void save_token_keys();
  void refuse_other_use(const Bytes& print, const KeySpec& spec);

  KeyStore& store_;
  const std::shared_ptr<Sealers> sealers_;

  // Held through a change, the write included. Its holder may read `index_` without `reading_`.
  std::mutex changing_;
  StoredKey::SealerPtr sealer_;
  bool is_current_ = false;  // the last load succeeded
  bool has_saved_seeds_ = false;
  std::map<std::size_t, std::chrono::sys_seconds> suspended_since_;  // by position

  mutable std::mutex reading_;
  KeyIndex index_;
  bool is_loaded_ = false;
};

// Throws Refusal if the list is corrupt.
KeyRing::ListPtr sound(KeyRing::ListPtr list);

}  // namespace pairgate::keys
