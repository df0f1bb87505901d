// For tests that link the SDK.
#pragma once

#include <optional>
#include <vector>

#include "pairgate/client.hpp"

namespace pairgate::test {

inline std::vector<Verdict> verify_as_stream(const Client& client,
                                             const std::vector<VerifyItem>& items) {
  std::size_t next = 0;
  std::vector<Verdict> verdicts;
  client.verify_stream(
      [&] { return next < items.size() ? std::optional(items[next++]) : std::nullopt; },
      [&](const Verdict& verdict) { verdicts.push_back(verdict); });
  return verdicts;
}

}  // namespace pairgate::test
