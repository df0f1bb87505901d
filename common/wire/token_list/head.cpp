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
  const std::size_t size = Head::parse(own).size;
  if (size == other.size) return "The two lists are the same.";
  return fmt::format(
      "This list extends that one, which has {} of its {} entries. To confirm the rest, have its "
      "holder check {}",
      other.size, size, own);
}

}  // namespace pairgate::token_list
