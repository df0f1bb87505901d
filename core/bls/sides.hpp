// The two layouts of a BLS suite: signatures and hashes in one group, and keys in the other.
#pragma once

#include "engines/engine.hpp"

namespace pairgate::bls {

using engines::EngineOf;
using engines::PairingOf;

template <class S>
struct Sides {
  using Engine = EngineOf<S>;
  using Pair = typename PairingOf<S>::Pair;
  using Lines = typename PairingOf<S>::Lines;
  static constexpr bool signs_in_g1 = std::is_same_v<S, typename Engine::G1>;
  using KeyGroup = std::conditional_t<signs_in_g1, typename Engine::G2, typename Engine::G1>;
  using Signature = curve::Point<S>;
  using Key = curve::Point<KeyGroup>;

  static Pair pair(const Signature& signature_side, const Key& key_side) {
    if constexpr (signs_in_g1) {
      return {signature_side, key_side};
    } else {
      return {key_side, signature_side};
    }
  }

  // The factor e(signature, -generator) of every verification.
  static Pair closing_pair(const Engine& engine, const Signature& signature) {
    static const Key negated = -Key::from(KeyGroup::generator());
    Pair closing = pair(signature, negated);
    if constexpr (signs_in_g1) {
      // Never freed, so that it stays usable while the program exits.
      static const Lines* const lines = new Lines(engine.pairing.prepare(negated));
      closing.lines = lines;
    }
    return closing;
  }
};

}  // namespace pairgate::bls
