// The two layouts of a BLS suite: signatures and hashes in one group, and keys in the other.
#pragma once

#include "engines/engine.hpp"
#include "suites/steps.hpp"

namespace pairgate::bls {

using engines::EngineOf;
using engines::PairingOf;

template <class G>
inline constexpr std::size_t point_cost = Effort::point_cost(curve::Encoding<G>::compressed_size);
template <class G>
inline constexpr std::size_t pair_cost =
    Effort::pair_cost(curve::Encoding<typename EngineOf<G>::G2>::compressed_size);
// Of what each equation has once: its signature's pair, and a final exponentiation.
template <class G>
inline constexpr std::size_t closing_cost = 3 * pair_cost<G>;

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
