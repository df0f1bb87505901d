// KeyGen: draft-irtf-cfrg-bls-signature-05, §2.3.
#pragma once

#include "engines/any_curve.hpp"
#include "openssl/sha256.hpp"

namespace pairgate::bls {

inline constexpr std::size_t least_ikm_size = 32;

// The salt that makes this KeyGen agree with draft 04's.
openssl::Sha256::Digest draft_04_salt();

// A number from 1 to r - 1. Throws std::invalid_argument if `ikm` is too short.
engines::Scalar derive_secret(const engines::AnyScalars& scalars, ByteView ikm, ByteView salt,
                              ByteView key_info);

}  // namespace pairgate::bls
