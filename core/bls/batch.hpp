// One combination checks the whole batch. If it fails, failing ranges are halved, a level at a time
// so that their checks share the lanes. Only left halves are computed: a right half's value is its
// parent's divided by its sibling's.
#pragma once

#include <numeric>

#include "bls/combination.hpp"

namespace pairgate::bls {

template <class S>
struct Suspect {
  Range range;
  typename PairingOf<S>::Gt value;  // not 1
};

template <class S>
std::size_t count_groups(std::span<const Equation<S>> equations, bool by_key) {
  std::vector<std::size_t> numbers;
  numbers.reserve(equations.size());
  for (const Equation<S>& equation : equations) {
    numbers.push_back(equation.terms[0].number(by_key));
  }
  std::sort(numbers.begin(), numbers.end());
  return std::unique(numbers.begin(), numbers.end()) - numbers.begin();
}

template <class S>
void add_if_failing(std::vector<Suspect<S>>& suspects, Range range,
                    const typename PairingOf<S>::Gt& value) {
  if (!value.is_one().holds_vartime()) suspects.push_back({range, value});
}

template <class S>
std::vector<Suspect<S>> failing_halves(const EngineOf<S>& engine, Combination<S>& combination,
                                       std::span<const Suspect<S>> parents) {
  std::vector<Range> lefts;
  lefts.reserve(parents.size());
  for (const Suspect<S>& parent : parents) lefts.push_back(parent.range.left());
  const auto values = combination.values(lefts);

  std::vector<Suspect<S>> halves;
  for (std::size_t i = 0; i < parents.size(); ++i) {
    add_if_failing(halves, lefts[i], values[i]);
    add_if_failing(halves, parents[i].range.right(),
                   engine.pairing.multiply(parents[i].value, values[i].inverse()));
  }
  return halves;
}

// When nearly all of many short halves fail, more halving would check about every equation anyway,
// and pay for weighted sums on top.
template <class S>
bool is_dense(std::size_t halves, std::span<const Suspect<S>> failing) {
  constexpr std::size_t many = 16;
  return halves >= many && 16 * failing.size() >= 15 * halves && failing[0].range.size() <= many;
}

template <class S>
void check_one_by_one(const EngineOf<S>& engine, std::span<const Equation<S>> equations,
                      std::span<const Suspect<S>> suspects, std::vector<bool>& holds) {
  std::vector<std::size_t> places;
  std::vector<Equation<S>> chosen;
  for (const auto& [range, value] : suspects) {
    for (std::size_t i = range.begin; i < range.end; ++i) {
      places.push_back(i);
      chosen.push_back(equations[i]);
    }
  }
  const std::vector<bool> results = check_each<S>(engine, chosen);
  for (std::size_t i = 0; i < places.size(); ++i) holds[places[i]] = results[i];
}

template <class S>
std::vector<bool> check_sorted(const EngineOf<S>& engine, std::span<const Equation<S>> equations,
                               bool by_key) {
  Combination<S> combination(engine, equations, by_key);
  const std::array whole{Range{0, equations.size()}};
  std::vector<Suspect<S>> suspects;
  add_if_failing(suspects, whole[0], combination.values(whole)[0]);

  std::vector<bool> holds(equations.size(), true);
  while (!suspects.empty()) {
    const std::size_t halves = 2 * suspects.size();
    suspects = failing_halves<S>(engine, combination, suspects);
    if (is_dense<S>(halves, suspects)) {
      check_one_by_one<S>(engine, equations, suspects, holds);
      break;
    }
    // A weight is not a multiple of r, so a failing range of one is a failing equation.
    for (const auto& [range, value] : suspects) {
      if (range.size() == 1) holds[range.begin] = false;
    }
    std::erase_if(suspects, [](const Suspect<S>& suspect) { return suspect.range.size() == 1; });
  }
  return holds;
}

// What check_each() says, found faster. Each equation has one term. It is never wrong about one
// that holds; each combination that it tries hides one that does not with probability 1/(2^64 - 1).
template <class S>
std::vector<bool> check_batch(const EngineOf<S>& engine, std::span<const Equation<S>> equations) {
  if (equations.size() <= 1) return check_each<S>(engine, equations);

  const bool by_key = count_groups(equations, true) <= count_groups(equations, false);
  std::vector<std::size_t> order(equations.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return equations[a].terms[0].number(by_key) < equations[b].terms[0].number(by_key);
  });
  std::vector<Equation<S>> sorted;
  sorted.reserve(order.size());
  for (const std::size_t i : order) sorted.push_back(equations[i]);

  const std::vector<bool> results = check_sorted<S>(engine, sorted, by_key);
  std::vector<bool> holds(equations.size());
  for (std::size_t i = 0; i < order.size(); ++i) holds[order[i]] = results[i];
  return holds;
}

}  // namespace pairgate::bls
