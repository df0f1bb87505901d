#include "token_list/head.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "base/hex.hpp"
#include "base/text.hpp"

namespace pairgate::token_list {

std::string Head::text() const { return std::to_string(size) + ':' + to_hex(hash); }

Head Head::parse(std::string_view text) {
  const std::string_view bare = trimmed(text);
  const std::size_t colon = bare.find(':');
  const auto count = whole_number(bare.substr(0, colon));
  Head head{count.value_or(0)};
  if (!count || colon == std::string_view::npos || !decode_hex(bare.substr(colon + 1), head.hash))
    throw std::invalid_argument(excerpt(text) + " is not a head: SIZE:HASH, with 64 hex digits");
  return head;
}

std::string agreement_text(std::string_view own, const Head& other) {
  const auto [size, hash] = Head::parse(own);
  if (size == other.size) {
    // Heads of one size pass with different hashes only if a holder has seen no signer.
    return hash == other.hash ? "The two lists are the same."
                              : "Nothing is confirmed: both lists are empty, and one holder has "
                                "seen no signer yet. Compare them again once they have entries.";
  }
  return fmt::format(
      "This list extends that one, which has {} of its {} entries. To confirm the rest, have its "
      "holder check {}",
      other.size, size, own);
}

}  // namespace pairgate::token_list
