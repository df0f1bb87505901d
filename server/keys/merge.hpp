// Joins the keys of a database and of its backup, so that what either knows survives.
#pragma once

#include <string>
#include <vector>

#include "keys/key_ring.hpp"

namespace pairgate::keys {

// The two hold different keys under one name, so they cannot be joined. The message says which.
class Conflict : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

struct SealedKeys {
  Contents contents;
  StoredKey::SealerPtr sealer;
};

// What a merge does to the database.
struct KeyChanges {
  std::size_t added = 0;  // these count versions
  std::size_t mended = 0;
  std::size_t disabled = 0;
  std::vector<KeyRecord> destroyed{};  // each with only the versions that it destroys
  std::size_t entries = 0;             // added to the list, or mended there
  std::size_t dropped = 0;             // records that damage had made, and that are no key's
  bool replaces_list_key = false;
  bool is_completed = false;  // with a seed or a list key, whose lack has done no harm

  bool shows_a_loss() const {
    return added + mended + disabled + destroyed.size() + entries + dropped != 0;
  }
};

struct MergedKeys {
  Contents contents;  // under the database's sealer
  KeyChanges changes{};
  // What neither has whole.
  std::vector<KeyRing::Fault> corrupt{};
  std::vector<KeyRing::Fault> lost{};
  std::vector<KeyRing::Fault> unlisted{};  // token keys' versions that are past the list's end
};

// A version that either has disabled is disabled, unless the database `is_later`: it is known to
// have come from the backup's state, so that it has been enabled since. Throws Conflict.
MergedKeys merge(const SealedKeys& database, const SealedKeys& backup, bool is_later);

}  // namespace pairgate::keys
