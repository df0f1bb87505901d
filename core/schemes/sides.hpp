// The two layouts of a BLS suite: signatures and hashes in one group, and keys in the other.
#pragma once

#include "pairgate/types.hpp"
#include "schemes/engine.hpp"
#include "schemes/suites.hpp"

namespace pairgate::schemes {

template <class S>
struct Sides {
  static constexpr bool signs_in_g1 = std::is_same_v<S, G1>;
  using SignatureGroup = S;
  using KeyGroup = std::conditional_t<signs_in_g1, G2, G1>;
  using Signature = curve::Point<S>;
  using Key = curve::Point<KeyGroup>;

  static const Key& generator() {
    static const Key point = Key::from(KeyGroup::generator());
    return point;
  }

  static Pair pair(const Signature& signature_side, const Key& key_side) {
    if constexpr (signs_in_g1) {
      return {signature_side, key_side};
    } else {
      return {key_side, signature_side};
    }
  }

  // The factor e(signature, -generator) of every verification.
  static Pair closing_pair(const Engine& engine, const Signature& signature) {
    static const Key negated = -generator();
    Pair closing = pair(signature, negated);
    if constexpr (signs_in_g1) {
      // Never freed, so that it stays usable while the program exits.
      static const Lines* const lines = new Lines(engine.pairing.prepare(negated));
      closing.lines = lines;
    }
    return closing;
  }
};

// Calls action(Sides<G1>{}) or action(Sides<G2>{}), as the suite asks.
template <class Action>
auto with_sides(Suite suite, Action action) {
  return suite_info(suite).signs_in_g1 ? action(Sides<G1>{}) : action(Sides<G2>{});
}

}  // namespace pairgate::schemes
