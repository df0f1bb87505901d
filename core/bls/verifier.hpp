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

  std::vector<Verdict> verify(std::span<const VerifyItem> items);

 private:
  // One curve's engine, and its checked keys.
  template <class Params>
  struct CurveVerifier {
    using Engine = engines::EngineOn<Params>;

    const Engine* engine = &engines::engine<Params>();
    KeyCache<typename Engine::G1> g1_keys;
    KeyCache<typename Engine::G2> g2_keys;

    std::vector<Verdict> verify(std::span<const suites::Claim> claims);
  };

  // The claims have one scheme, curve and group of signatures.
  std::vector<Verdict> verify_alike(std::span<const suites::Claim> claims);

  // In the order of Served.
  std::tuple<CurveVerifier<curve::Bls12_381>, CurveVerifier<curve::AltBn128>,
             CurveVerifier<curve::Bls24_509>>
      curves_;
  thesis::TupleVerifier tuples_;
};

}  // namespace pairgate::bls
