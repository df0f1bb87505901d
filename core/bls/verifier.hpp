// Verifier, on engines of the caller's choice.
#pragma once

#include "bls/key_cache.hpp"
#include "engines/served.hpp"
#include "thesis/tuple_verifier.hpp"

namespace pairgate::bls {

// Threads may share it.
class EngineVerifier {
 public:
  // The other curves get the usual engine.
  template <class... Params>
  explicit EngineVerifier(const engines::EngineOn<Params>&... chosen) {
    ((std::get<CurveVerifier<Params>>(curves_).engine = &chosen), ...);
  }

  using Verdicts = std::span<std::optional<Verdict>>;

  std::vector<Verdict> verify(std::span<const VerifyItem> items);
  // As StepVerifier's.
  Steps verify(std::span<const VerifyItem> items, Effort& effort, Verdicts verdicts);

 private:
  struct Batch;

  // One curve's engine, and its checked keys.
  template <class Params>
  struct CurveVerifier {
    using Engine = engines::EngineOn<Params>;

    const Engine* engine = &engines::engine<Params>();
    KeyCache<typename Engine::G1> g1_keys;
    KeyCache<typename Engine::G2> g2_keys;

    Steps verify(std::span<const suites::Claim> claims, Effort& effort, Verdicts verdicts);
  };

  // The claims have one scheme, curve and group of signatures.
  Steps verify_alike(std::span<const suites::Claim> claims, Effort& effort, Verdicts verdicts);
  Steps flush(Batch& batch, Effort& effort, Verdicts verdicts);

  // In the order of Served.
  std::tuple<CurveVerifier<curve::Bls12_381>, CurveVerifier<curve::AltBn128>,
             CurveVerifier<curve::Bls24_509>>
      curves_;
  thesis::TupleVerifier tuples_;
};

}  // namespace pairgate::bls
