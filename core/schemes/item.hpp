// The checks on an item that need no curve arithmetic.
#pragma once

#include <variant>

#include "pairgate/types.hpp"
#include "schemes/suites.hpp"

namespace pairgate::schemes {

// A view of an item whose fields fit together.
struct Claim {
  const SuiteInfo* suite;
  std::string own_tag;              // the caller's, already shortened if it was long
  std::span<const Bytes> keys;      // at least one
  std::span<const Bytes> messages;  // one for each key, or one for all
  ByteView signature;

  std::string_view tag() const { return own_tag.empty() ? suite->id : own_tag; }

  // Fast aggregate verification: the keys are summed, and stand as one.
  bool sums_keys() const { return messages.size() == 1 && suite->variant == Variant::possession; }

  const Bytes& message(std::size_t key) const { return messages[messages.size() == 1 ? 0 : key]; }
};

// The claim, or the verdict on an item that is malformed or is not BLS.
std::variant<Claim, Verdict> read_claim(const VerifyItem& item);

}  // namespace pairgate::schemes
