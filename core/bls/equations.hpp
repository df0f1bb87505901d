// Verification equations on decoded points, and their exact check.
#pragma once

#include "bls/sides.hpp"

namespace pairgate::bls {

// One key and one hashed message. Terms with equal numbers have the same key, or the same hash.
template <class S>
struct Term {
  typename Sides<S>::Key key;
  curve::Point<S> uncleared_hash;
  std::size_t key_number;
  std::size_t message_number;

  std::size_t number(bool of_key) const { return of_key ? key_number : message_number; }
};

// The product of e(hash, key) over the terms equals e(signature, generator).
template <class S>
struct Equation {
  std::span<const Term<S>> terms;
  curve::Point<S> signature;
};

// Whether each equation holds, with no randomness.
template <class S>
std::vector<bool> check_each(const EngineOf<S>& engine, std::span<const Equation<S>> equations) {
  std::vector<curve::Point<S>> hashes;
  for (const Equation<S>& equation : equations) {
    for (const Term<S>& term : equation.terms) hashes.push_back(term.uncleared_hash);
  }
  hashes = engine.template group<S>().clear_cofactor(hashes);

  std::vector<typename Sides<S>::Pair> pairs;
  std::vector<std::size_t> ends;
  auto hash = hashes.begin();
  for (const Equation<S>& equation : equations) {
    for (const Term<S>& term : equation.terms) pairs.push_back(Sides<S>::pair(*hash++, term.key));
    pairs.push_back(Sides<S>::closing_pair(engine, equation.signature));
    ends.push_back(pairs.size());
  }

  std::vector<bool> holds;
  for (const auto& product : engine.pairing.products(pairs, ends)) {
    holds.push_back(product.is_one().holds_vartime());
  }
  return holds;
}

}  // namespace pairgate::bls
