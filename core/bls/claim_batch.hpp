// From claims to verdicts: draft-irtf-cfrg-bls-signature-06, §2.7, §2.9 and §3.
#pragma once

#include <optional>

#include "bls/key_cache.hpp"
#include "bls/sides.hpp"
#include "suites/claim.hpp"

namespace pairgate::bls {

// Every claim's suite signs in the group S.
template <class S>
Steps check_claims(const EngineOf<S>& engine, KeyCache<typename Sides<S>::KeyGroup>& cache,
                   std::span<const suites::Claim> claims, Effort& effort,
                   std::span<std::optional<Verdict>> verdicts);

}  // namespace pairgate::bls
