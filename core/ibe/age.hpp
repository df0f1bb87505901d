// The age v1 file (c2sp.org/age), whatever wraps its key.
#pragma once

#include "ibe/boneh_franklin.hpp"
#include "ibe/input.hpp"

namespace pairgate::age {

inline constexpr std::size_t file_key_size = 16;

struct Stanza {
  std::vector<std::string> arguments;  // the first is its type
  Bytes body{};
};

void write(const Stanza& stanza, ByteView file_key, const ByteReader& plaintext,
           const ByteWriter& out);

// Gives the file key, or throws.
using Unwrap = std::function<SecretBytes(std::span<const Stanza>)>;

// Throws DecryptionError.
void read(const ByteReader& file, const Unwrap& unwrap, const ByteWriter& plaintext);

}  // namespace pairgate::age
