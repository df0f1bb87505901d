// bls::Verifier, on an engine of the caller's choice.
#pragma once

#include "pairgate/types.hpp"
#include "schemes/key_cache.hpp"

namespace pairgate::schemes {

// Threads may share it.
class EngineVerifier {
 public:
  explicit EngineVerifier(const Engine& engine) : engine_(engine) {}

  std::vector<Verdict> verify(std::span<const VerifyItem> items);

 private:
  const Engine& engine_;
  KeyCache<G1> g1_keys_;
  KeyCache<G2> g2_keys_;
};

}  // namespace pairgate::schemes
