// The holder's steps of RFC 9474, with their random values passed in.
#pragma once

#include "blind/blind.hpp"
#include "rsa/rsa.hpp"

namespace pairgate::blind {

struct RsaBlinding {
  ByteView message;
  SecretBytes salt;
  SecretBytes factor;  // r is this big-endian number, modulo n
};

// §4.2. Throws std::invalid_argument if a value shares a factor with the modulus.
std::vector<Bytes> rsa_blind(const rsa::PublicKey& key, std::span<const RsaBlinding> blindings);
// §4.4, but for the verification.
std::vector<Bytes> rsa_unblind(const rsa::PublicKey& key, std::span<const RsaBlinding> blindings,
                               Views replies);

}  // namespace pairgate::blind
