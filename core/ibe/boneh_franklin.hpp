// Boneh and Franklin's FullIdent ("Identity-based encryption from the Weil pairing", 2003, §4.2),
// with drand's hashes, for messages of up to 32 bytes.
//
// An identity's key d is the master key's BLS signature on it. G generates the master key's group.
//   r = H3(σ, M)    U = rG    V = σ ⊕ H2(e(H(identity), master key)^r)    W = M ⊕ H4(σ)
#pragma once

#include <optional>
#include <string_view>

#include "base/wipe.hpp"
#include "pairgate/types.hpp"

namespace pairgate::ibe {

struct Target {
  Suite suite;           // says which group holds what
  std::string_view dst;  // if empty, the suite's
  ByteView master_key;
  ByteView identity;
};

// Gives U ‖ V ‖ W. σ is as long as the message, and random. Throws std::invalid_argument for a
// malformed master key.
Bytes wrap(const Target& target, ByteView message, ByteView sigma);

// Nothing unless U = H3(σ, M)·G. Throws std::invalid_argument if the key is not a sound point.
std::optional<SecretBytes> unwrap(Suite which, ByteView identity_key, ByteView wrapped,
                                  std::size_t message_size);

// Throws as wrap() does.
bool is_key_of(const Target& target, ByteView identity_key);

SecretBytes random_secret(std::size_t size);

}  // namespace pairgate::ibe
