// A token key renews itself from a seed, so a backup holds every renewal that comes after it.
//
// Each renewal turns the seed into a secret and the next seed, and the old seed is overwritten. So
// the seed gives no version that exists already, and a version's secret gives no other. A version
// that is made by hand is random, and so is the seed after it: that ends a thief's use of a copy.
#pragma once

#include <chrono>

#include "keys/stored_key.hpp"
#include "pairgate/token.hpp"

namespace pairgate::keys {

Secret random_seed();
// The next version, with the seed that follows it.
KeyPair derive_renewal(Suite suite, ByteView seed);

// When the version after this one is due. It is that version's announce_time too, unless it comes
// too late to follow without a gap. So a renewal that is made again gives the same entry.
inline std::chrono::sys_seconds renewal_time(const TokenKey& key) {
  return key.start_time + (key.end_time - key.start_time) / 2;
}

}  // namespace pairgate::keys
