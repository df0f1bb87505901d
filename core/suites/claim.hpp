#pragma once

#include "suites/suites.hpp"

namespace pairgate::suites {

// What an item says was signed, by whom: a view of an item whose fields fit together.
struct Claim {
  const SuiteInfo* suite;
  std::string own_tag;              // the caller's, already shortened if it was long
  std::span<const Bytes> keys;      // at least one
  std::span<const Bytes> messages;  // one for each key, one for all, or one key's set
  ByteView signature;
  bool is_proof = false;  // of possession: it has the tag for proofs, and one empty message

  // Keys that share a message are summed, and stand as one. Only the pop suites can have any.
  bool sums_keys() const { return keys.size() > 1 && suite->variant == Variant::possession; }
  // Whether a key's compressed form is hashed before its message.
  bool hashes_key() const { return is_proof || suite->variant == Variant::augmented; }
  // A multi-signature: the hashes are summed, and stand as one.
  bool is_set() const { return messages.size() > keys.size(); }

  hash::Message hashed(ByteView prefix, std::size_t index) const {
    return {own_tag.empty() ? suite->id : own_tag, prefix,
            messages[messages.size() == 1 ? 0 : index], suite->hash_function()};
  }
};

}  // namespace pairgate::suites
