// bls::Verifier, on engines of the caller's choice.
#pragma once

#include "bls/key_cache.hpp"
#include "bls/served.hpp"
#include "bls/tuple_verifier.hpp"

namespace pairgate::schemes {

// Threads may share it.
class EngineVerifier {
 public:
  // One curve's engine, and its checked keys.
  template <class Params>
  struct Court {
    const EngineOn<Params>* engine = &schemes::engine<Params>();
    KeyCache<typename EngineOn<Params>::G1> g1_keys;
    KeyCache<typename EngineOn<Params>::G2> g2_keys;
  };

  // The other curves get the usual engine.
  template <class... Params>
  explicit EngineVerifier(const EngineOn<Params>&... engines) {
    ((std::get<Court<Params>>(courts_).engine = &engines), ...);
  }

  std::vector<Verdict> verify(std::span<const VerifyItem> items);

 private:
  // In the order of Served.
  std::tuple<Court<curve::Bls12_381>, Court<curve::AltBn128>, Court<curve::Bls24_509>> courts_;
  TupleVerifier others_;
};

}  // namespace pairgate::schemes
