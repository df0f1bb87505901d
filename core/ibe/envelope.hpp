// Decryption in two steps, so that a server can take the first and its caller the second.
#pragma once

#include <cstddef>

#include "pairgate/ibe.hpp"

namespace pairgate::ibe {

inline constexpr std::size_t longest_header = 2048;
inline constexpr std::size_t data_digest_size = 32;

// All take at least the header, and throw DecryptionError.

// The header and its checks, with none of the payload.
ByteView header_of(ByteView ciphertext);
// What shows that the caller knows the associated data, whatever its size.
Bytes data_digest_of(ByteView ciphertext, ByteView associated_data);
// Only if the header is whole, is for this key's identity, and fits the digest. Whoever has the
// file key can test guesses at the associated data alone.
FileKey file_key_of(const IdentityKey& key, ByteView ciphertext, ByteView data_digest);

}  // namespace pairgate::ibe
