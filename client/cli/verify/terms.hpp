// What the options of `pairgate verify` ask of every row. A row may repeat an option or leave it
// out, but never overrule it: the rows may come from the very party that is being checked.
#pragma once

#include <string>
#include <string_view>

#include "pairgate/types.hpp"

namespace pairgate::cli {

// Each is empty if its option is not given.
struct VerifyTerms {
  std::string_view suite{};
  std::string_view key_name{};
  ByteView public_key{};  // in its standard form. It comes with a suite
  std::string_view dst{};
  bool has_server = true;

  bool names_signer() const { return !key_name.empty() || !public_key.empty(); }

  // How the item contradicts them, in a sentence, or "". Only a server knows a stored key, so it
  // is left to compare that key's public keys, suite and tag with the item's.
  std::string conflict_with(const VerifyItem& item) const;
  // Gives the item whatever it leaves out.
  void complete(VerifyItem& item) const;
};

}  // namespace pairgate::cli
