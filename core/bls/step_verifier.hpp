// bls::Verifier for a server, which must be able to interrupt it.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "pairgate/types.hpp"
#include "suites/steps.hpp"

namespace pairgate::bls {

class EngineVerifier;

// Threads may share it.
class StepVerifier {
 public:
  StepVerifier();
  ~StepVerifier();

  // Sets each item's verdict to the one that Verifier gives. It leaves one unset only if that item
  // was still under suspicion when the effort's search ran out.
  Steps verify(std::span<const VerifyItem> items, Effort& effort,
               std::span<std::optional<Verdict>> verdicts) const;

 private:
  std::unique_ptr<EngineVerifier> verifier_;
};

}  // namespace pairgate::bls
