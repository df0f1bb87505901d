#pragma once

#include <optional>
#include <string_view>

#include "callers/grants.hpp"
#include "callers/registry.hpp"
#include "refusal/refusal.hpp"

namespace pairgate::callers {

// What a call has shown of who is making it. Each question is answered from the callers as they are
// at that moment.
struct Claim {
  struct Proof {
    Credential::Kind kind;
    Digest digest;
  };

  const Registry* registry = nullptr;  // with none, everyone may do everything
  std::optional<Proof> proof;

  std::string credential_id() const { return proof ? callers::credential_id(proof->digest) : ""; }

  // Null for a stranger, and for a credential that is held.
  Registry::CallerPtr caller() const {
    static const auto unchecked = std::make_shared<const Caller>(Caller{"", {everything()}});
    if (!registry) return unchecked;
    return proof ? registry->identify(proof->kind, proof->digest) : nullptr;
  }

  // Throws Refusal for those.
  Registry::CallerPtr known_caller() const {
    if (auto found = caller()) return found;
    if (proof) registry->refuse_if_doubted(proof->kind, proof->digest);
    throw Refusal(Refusal::Code::unauthenticated, "UNKNOWN_CALLER",
                  proof ? "this certificate or API key is not registered, or is revoked or expired"
                        : "the call has neither a client certificate nor an API key, or its "
                          "authorization header is not \"Bearer\" and a key of 32 to 256 bytes");
  }
};

}  // namespace pairgate::callers
