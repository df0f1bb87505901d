// A token's key K: ECDSA on P-256, by OpenSSL.
#pragma once

#include "protocol/basics.hpp"

namespace pairgate::toll::one_time {

using PublicKey = std::array<std::uint8_t, 33>;  // compressed
using Signature = std::array<std::uint8_t, 64>;  // r and s
// Random bytes, which are reduced to a private key. There are enough to leave no bias.
using Seed = std::array<std::uint8_t, 48>;

PublicKey public_key(const Seed& seed);
Signature sign(const Seed& seed, const Digest& digest);
// False too if the key is not a point of the curve.
bool verify(const PublicKey& key, const Digest& digest, const Signature& signature);

}  // namespace pairgate::toll::one_time
