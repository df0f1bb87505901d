// Verification equations on decoded points, and their exact check.
#pragma once

#include <optional>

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

// Whether an equation holds, once that is known.
using Finding = std::optional<bool>;

// The pairs of these runs of terms, each with its closing pair unless its equation goes on.
template <class S>
std::vector<typename Sides<S>::Pair> pairs_of_runs(const EngineOf<S>& engine,
                                                   std::span<const Equation<S>> runs,
                                                   bool is_last_cut,
                                                   std::vector<std::size_t>& ends) {
  std::vector<curve::Point<S>> hashes;
  for (const Equation<S>& run : runs) {
    for (const Term<S>& term : run.terms) hashes.push_back(term.uncleared_hash);
  }
  hashes = engine.template group<S>().clear_cofactor(hashes);

  std::vector<typename Sides<S>::Pair> pairs;
  auto hash = hashes.begin();
  for (const Equation<S>& run : runs) {
    for (const Term<S>& term : run.terms) pairs.push_back(Sides<S>::pair(*hash++, term.key));
    if (!is_last_cut || &run != &runs.back())
      pairs.push_back(Sides<S>::closing_pair(engine, run.signature));
    ends.push_back(pairs.size());
  }
  return pairs;
}

// Finds whether each equation holds, with no randomness. One that is too long for a step is cut,
// and its Miller value so far is carried to the next.
template <class S>
Steps check_each(const EngineOf<S>& engine, std::span<const Equation<S>> equations, Effort& effort,
                 std::span<Finding> findings) {
  WipedVector<typename PairingOf<S>::Miller> carried;  // none or one
  std::size_t next = 0;
  std::size_t terms_done = 0;  // of the next equation
  for (std::size_t found = 0; found < equations.size();) {
    std::vector<Equation<S>> runs;
    for (std::size_t cost = 0; cost < effort.step && next < equations.size();) {
      const Equation<S>& equation = equations[next];
      const std::size_t room = (effort.step - cost + pair_cost<S> - 1) / pair_cost<S>;
      const std::size_t count = std::min(room, equation.terms.size() - terms_done);
      runs.push_back({equation.terms.subspan(terms_done, count), equation.signature});
      cost += count * pair_cost<S> + closing_cost<S>;
      terms_done += count;
      if (terms_done < equation.terms.size()) break;
      terms_done = 0;
      ++next;
    }
    const bool is_last_cut = terms_done > 0;
    std::vector<std::size_t> ends;
    const auto pairs = pairs_of_runs<S>(engine, runs, is_last_cut, ends);
    co_yield Steps::pause;

    auto values = engine.pairing.miller_products(pairs, ends);
    if (!carried.empty()) values[0] = engine.pairing.join(values[0], carried[0]);
    carried.clear();
    if (is_last_cut) {
      carried.push_back(values.back());
      values.pop_back();
    }
    for (const auto& product : engine.pairing.finish(values))
      findings[found++] = product.is_one().holds_vartime();
    co_yield Steps::pause;
  }
}

}  // namespace pairgate::bls
