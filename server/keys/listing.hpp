// Keeping the list of token keys in step with the stored keys. Calls throw Refusal, and leave it to
// the caller to wipe the stack.
#pragma once

#include "keys/key_index.hpp"

namespace pairgate::keys {

// A longer list, and what the store needs to hold it.
struct Listing {
  std::shared_ptr<const token_list::KeyList> list{};
  ListRecords appended{};
};

StoredKey new_list_key(const StoredKey::SealerPtr& sealer);

// The index's list, with this version added and signed.
Listing list_version(const KeyIndex& index, TokenKey planned, const KeyPair& pair);

// `list`, with what it lacks of a copy. The copy must agree with it, and be signed.
Listing extend(const token_list::KeyList& list, const ListRecords& copy);
// Each appended entry must be able to become a version.
void check_names_are_free(const KeyIndex& index, const Listing& listing);

// Adds a version for each entry of the index's list that is newer than its key. It is lost, unless
// the key's seed gives it.
void add_listed_versions(KeyIndex& index, const StoredKey::SealerPtr& sealer);
// Sets the index's list, and does that.
void load_list(KeyIndex& index, const ListRecords& records, const StoredKey::SealerPtr& sealer);

}  // namespace pairgate::keys
