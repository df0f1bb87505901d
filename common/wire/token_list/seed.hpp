// The secret from which a wallet's or a unit's tokens derive. See docs/reference/formats.md.
#pragma once

#include "base/bytes.hpp"
#include "base/wipe.hpp"

namespace pairgate::token_list {

// In constant time.
bool is_same(ByteView a, ByteView b);

class Seed {
 public:
  static constexpr std::size_t size = 32;

  explicit Seed(ByteView bytes) : bytes_(bytes.begin(), bytes.end()) {}
  static Seed random();
  // Of text(). Throws std::invalid_argument.
  static Seed parse(std::string_view text);

  ByteView bytes() const { return bytes_; }
  // In hex, with its format and a checksum.
  std::string text() const;
  bool operator==(const Seed& other) const { return is_same(bytes_, other.bytes_); }

 private:
  SecretBytes bytes_;
};

}  // namespace pairgate::token_list
