// Work on all of a store's keys at once.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "keys/key_ring.hpp"

namespace pairgate::keys {

std::vector<KeyRing::Fault> find_faults(const Contents& contents,
                                        const StoredKey::SealerPtr& sealer);

// Corrupt versions stay as they are.
Contents resealed(Contents contents, const StoredKey::SealerPtr& from, const Sealer& to);

// Seals every secret under a new wrapping key, in one write, and returns the number of keys. The
// caller then has the store erase its traces.
//
// `new_key` is asked for once the old key has proved right. Throws std::invalid_argument if the two
// are the same, or if a version is corrupt, as its secret would stay under the old key.
std::size_t rewrap(KeyStore& store, const WrappingKey& old_key,
                   const std::function<WrappingKey()>& new_key);

}  // namespace pairgate::keys
