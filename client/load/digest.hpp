#pragma once

#include <openssl/sha.h>

#include <string_view>

#include "pairgate/types.hpp"

namespace pairgate::load {

inline Bytes sha256(std::string_view text) {
  Bytes digest(SHA256_DIGEST_LENGTH);
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data());
  return digest;
}

}  // namespace pairgate::load
