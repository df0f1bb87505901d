// An EIP-2335 keystore's JSON. Nothing in it is secret.
#pragma once

#include <optional>
#include <string_view>

#include "keystore/kdf.hpp"

namespace pairgate::keystore {

inline constexpr std::size_t secret_size = 32;

// Every size and cost has been checked.
struct Document {
  Kdf kdf;
  Bytes checksum;
  Bytes iv;
  Bytes ciphertext;
  std::optional<Bytes> public_key;
};

// Throws std::invalid_argument, naming the field or the limit.
Document read_document(std::string_view text);

}  // namespace pairgate::keystore
