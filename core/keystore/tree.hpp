// The tree of keys: EIP-2333.
#pragma once

#include "openssl/sha256.hpp"

namespace pairgate::keystore {

// A secret key, big-endian.
using Node = std::array<std::uint8_t, 32>;

// parent_SK_to_lamport_PK. Despite its name the result is secret: it is the child's key material.
// The caller wipes the stack.
void compressed_lamport_key(openssl::Sha256::Digest& out, const Node& parent, std::uint32_t index);

}  // namespace pairgate::keystore
