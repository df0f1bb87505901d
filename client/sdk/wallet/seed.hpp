// A wallet's seed, and all that derives from it, in format 1. See docs/reference/formats.md.
#pragma once

#include "blind/blind.hpp"
#include "pairgate/token.hpp"

namespace pairgate::wallet {

class Seed {
 public:
  static constexpr std::size_t size = 32;

  explicit Seed(ByteView bytes) : bytes_(bytes.begin(), bytes.end()) {}
  static Seed random();
  // Throws std::invalid_argument.
  static Seed parse(std::string_view text);

  ByteView bytes() const { return bytes_; }
  std::string text() const;
  bool operator==(const Seed& other) const;

  // The secrets of the tokens from `first` on.
  blind::Drafts drafts(const TokenKey& key, std::uint64_t first, std::size_t count) const;
  // The id of the request that starts at this index. It looks random to the server.
  Bytes request_id(const TokenKey& key, std::uint64_t first) const;
  // Nothing if the id is not from this seed and key.
  std::optional<std::uint64_t> index_in(const TokenKey& key, ByteView request_id) const;

 private:
  void derive(std::span<std::uint8_t> out, const TokenKey& key, std::string_view label,
              ByteView input) const;

  SecretBytes bytes_;
};

}  // namespace pairgate::wallet
