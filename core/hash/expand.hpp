// expand_message_xmd with SHA-256: RFC 9380, §5.3.1 and §5.3.3.
#pragma once

#include <string>

#include "hash/sha256.hpp"

namespace pairgate::hash {

// What is hashed: `prefix` and then `body`, under a domain tag.
struct Message {
  std::string_view tag;
  ByteView prefix;
  ByteView body;
};

inline constexpr std::size_t longest_tag = 255;

// The digest that stands for a longer tag. Callers with many messages compute it once.
std::string shortened_tag(std::string_view long_tag);

// Fills `out`. Throws std::invalid_argument if the tag is empty or `out` exceeds 8,160 bytes.
void expand_message(Sha256& sha, const Message& message, std::span<std::uint8_t> out);

}  // namespace pairgate::hash
