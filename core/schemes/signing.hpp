// Signing without a SecretKey, whose making costs a multiplication.
#pragma once

#include "pairgate/types.hpp"

namespace pairgate::schemes {

inline constexpr std::size_t secret_size = 32;

// As SecretKey::sign_batch. The caller vouches that `public_key` is the secret's, compressed.
std::vector<Bytes> sign(Suite suite, ByteView secret, ByteView public_key,
                        std::span<const ByteView> bodies, std::string_view dst);

}  // namespace pairgate::schemes
