// What holders of a signed list tell each other, to learn whether they were shown the same one.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "openssl/sha256.hpp"

namespace pairgate::token_list {

struct Head {
  std::size_t size = 0;
  openssl::Sha256::Digest hash{};

  // "SIZE:HASH".
  std::string text() const;
  // Takes either case, with white space round it. Throws std::invalid_argument.
  static Head parse(std::string_view text);
};

// For people, once `other` is known to be a start of the list whose head is `own`.
std::string agreement_text(std::string_view own, const Head& other);

}  // namespace pairgate::token_list
