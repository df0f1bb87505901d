// From the terms that an operator asks for to a version's windows and limits.
#pragma once

#include "keys/key.hpp"
#include "refusal/refusal.hpp"
#include "token_list/key_list.hpp"

namespace pairgate::keys {

// When a version is made, and for a token key on what terms.
struct Occasion {
  TokenTerms terms{};
  std::chrono::sys_seconds now =
      std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  bool is_clock_in_doubt = false;  // then no window may start by it

  std::int64_t seconds() const { return now.time_since_epoch().count(); }
};

// For what must wait until the clock can be trusted.
Refusal clock_in_doubt(const std::string& consequence);

// The next entry of this token key, but for its number and its public keys. Throws Refusal.
TokenKey plan_version(const KeySpec& spec, const token_list::KeyList& list,
                      const Occasion& occasion);

}  // namespace pairgate::keys
