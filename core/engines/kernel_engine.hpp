#pragma once

#include "engines/group_engine.hpp"
#include "engines/pairing_engine.hpp"

namespace pairgate::engines {

// The engine on kernel K. A vector kernel needs a `scalar` engine, itself made by this function.
template <class K>
const EngineOn<typename K::Params>& kernel_engine(
    std::string_view name, const EngineOn<typename K::Params>* scalar = nullptr) {
  // None of these has a destructor, so they stay usable while the program exits.
  using F = field::Fp<K>;
  using Steps = PairingSteps<typename K::Params>;
  static const KernelGroupEngine<curve::G1<F>> g1(scalar ? &scalar->g1 : nullptr);
  static const KernelGroupEngine<curve::G2<F>> g2(scalar ? &scalar->g2 : nullptr);
  static const KernelPairingEngine<F> pairing(scalar ? static_cast<const Steps*>(&scalar->pairing)
                                                     : nullptr);
  static const EngineOn<typename K::Params> whole{name, g1, g2, pairing};
  return whole;
}

}  // namespace pairgate::engines
