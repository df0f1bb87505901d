// Decryption in two steps, so that a server can take the first and its caller the second.
#pragma once

#include <cstddef>

#include "pairgate/ibe.hpp"

namespace pairgate::ibe {

inline constexpr std::size_t longest_header = 2048;

// Both take at least the header, and throw DecryptionError.

// The header and its checks, with none of the payload.
ByteView header_of(ByteView ciphertext);
// Only if the header is whole, and is for this key's identity.
FileKey file_key_of(const IdentityKey& key, ByteView ciphertext);

}  // namespace pairgate::ibe
