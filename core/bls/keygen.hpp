// KeyGen: draft-irtf-cfrg-bls-signature-05, §2.3.
#pragma once

#include "bls/any_curve.hpp"

namespace pairgate::schemes {

inline constexpr std::size_t least_ikm_size = 32;

// The salt that makes this KeyGen agree with draft 04's.
openssl::Sha256::Digest draft_04_salt();

// A number from 1 to r - 1. Throws std::invalid_argument if `ikm` is too short.
Value derive_secret(const AnyScalars& scalars, ByteView ikm, ByteView salt, ByteView key_info);

}  // namespace pairgate::schemes
