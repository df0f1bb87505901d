// Where keys are kept. What a store gives back may have been altered, so these records hold any
// value, and the ring checks them.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "pairgate/types.hpp"

namespace pairgate::keys {

class Sealer;
class Sealers;

// How the wrapping key gives the key that seals this store's secrets. None of it is secret.
struct Seal {
  std::int64_t format = 0;
  std::int64_t scrypt_cost = 0;  // log2 of scrypt's N, or 0 if there is no passphrase
  Bytes salt;
  Bytes check;  // tells a wrong wrapping key from a damaged record

  friend bool operator==(const Seal&, const Seal&) = default;
};

struct VersionRecord {
  std::int64_t number = 0;
  std::int64_t state = 0;
  std::int64_t create_time = 0;
  std::string request_id{};
  Bytes public_key{};
  Bytes fingerprint{};
  Bytes sealed{};
};

struct KeyRecord {
  std::string name;
  std::int64_t purpose = 0;
  std::string suite{};
  std::string dst{};
  std::int64_t version_count = 0;  // shows that a version's record is missing
  std::vector<VersionRecord> versions{};
  // A token key's: see renewal.hpp. It has the number 0, and the public key of the version that it
  // follows.
  std::optional<VersionRecord> seed{};
};

// Consecutive entries of the list of token keys, and the signature on the list that they end.
struct ListRecords {
  std::size_t start = 0;
  std::vector<Bytes> entries{};
  Bytes signature{};
};

struct Contents {
  std::optional<Seal> seal;
  std::vector<KeyRecord> keys;
  ListRecords list{};
};

// A write is atomic, and durable when it returns. Calls throw Refusal if they fail.
class KeyStore {
 public:
  virtual ~KeyStore() = default;

  // Whether it holds anything that needs its wrapping key. Only a new store does not.
  virtual bool is_sealed() = 0;
  virtual std::optional<Seal> load_seal() = 0;
  // Once it is sealed. From now on it authenticates the callers' records, and it raises an older
  // seal's format to say so.
  virtual void unlock(std::shared_ptr<Sealers> sealers) = 0;
  // As they were at one moment.
  virtual Contents load_keys() = 0;
  // Only the keys that have changed since the last load, and the list past this size. Nothing if
  // the store cannot tell which those are.
  virtual std::optional<Contents> load_changed_keys(std::size_t /*list_size*/) {
    return std::nullopt;
  }

  // Adds or replaces the key's own fields and its seed, and `key.versions[n - 1]` for each of these
  // numbers. Appends `listed` to the list.
  virtual void put_key(const KeyRecord& key, std::span<const std::uint32_t> numbers,
                       const ListRecords& listed) = 0;
  // Appends entries that a restore had lost. Their spent sets are lost too, so they are suspended.
  virtual void put_back(const ListRecords& listed) = 0;
  // Replaces the seal and all the keys. The list stays.
  virtual void replace_keys(const Contents& contents) = 0;
  // The same, for keys that were sealed again. The callers' records follow them.
  virtual void reseal(const Contents& contents, const Sealer& from, const Sealer& to) = 0;
  // Removes every copy that the store still has of a `sealed` value that was replaced.
  virtual void erase_traces() = 0;
  // Removes the secrets of this record's versions, which are destroyed, from the other databases
  // that the server keeps: those that a restore or a move has left.
  virtual void erase_from_copies(const KeyRecord& destroyed) = 0;
};

}  // namespace pairgate::keys
