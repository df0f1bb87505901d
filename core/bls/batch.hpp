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
void add_failing_halves(const EngineOf<S>& engine, Combination<S>& combination,
                        std::span<const Suspect<S>> parents, std::vector<Suspect<S>>& halves) {
  std::vector<Range> lefts;
  lefts.reserve(parents.size());
  for (const Suspect<S>& parent : parents) lefts.push_back(parent.range.left());
  const auto values = combination.values(lefts);

  for (std::size_t i = 0; i < parents.size(); ++i) {
    add_if_failing(halves, lefts[i], values[i]);
    add_if_failing(halves, parents[i].range.right(),
                   engine.pairing.multiply(parents[i].value, values[i].inverse()));
  }
}

// Puts the suspects' failing halves in their place.
template <class S>
Steps halve(const EngineOf<S>& engine, Combination<S>& combination, const Effort& effort,
            std::vector<Suspect<S>>& suspects) {
  std::vector<Suspect<S>> halves;
  for (std::span<const Suspect<S>> rest = suspects; !rest.empty();) {
    std::size_t count = 0;
    for (std::size_t cost = 0; cost < effort.step && count < rest.size(); ++count)
      cost += combination.cost(rest[count].range.left());
    add_failing_halves<S>(engine, combination, rest.first(count), halves);
    rest = rest.subspan(count);
    co_yield Steps::pause;
  }
  suspects = std::move(halves);
}

// When nearly all of many short halves fail, more halving would check about every equation anyway,
// and pay for weighted sums on top.
template <class S>
bool is_dense(std::size_t halves, std::span<const Suspect<S>> failing) {
  constexpr std::size_t many = 16;
  return halves >= many && 16 * failing.size() >= 15 * halves && failing[0].range.size() <= many;
}

template <class S>
Steps check_one_by_one(const EngineOf<S>& engine, std::span<const Equation<S>> equations,
                       std::span<const Suspect<S>> suspects, Effort& effort,
                       std::span<Finding> findings) {
  std::vector<std::size_t> places;
  std::vector<Equation<S>> chosen;
  for (const Suspect<S>& suspect : suspects) {
    for (std::size_t i = suspect.range.begin; i < suspect.range.end; ++i) {
      places.push_back(i);
      chosen.push_back(equations[i]);
    }
  }
  std::vector<Finding> results(chosen.size());
  if (effort.may_search(chosen.size() * (pair_cost<S> + closing_cost<S>)))
    co_yield check_each<S>(engine, chosen, effort, results);
  for (std::size_t i = 0; i < places.size(); ++i) findings[places[i]] = results[i];
}

template <class S>
Steps check_sorted(const EngineOf<S>& engine, std::span<const Equation<S>> equations, bool by_key,
                   Effort& effort, std::span<Finding> findings) {
  Combination<S> combination(engine, equations, by_key);
  co_yield combination.evaluate_blocks(effort);
  const Range whole{0, equations.size()};
  std::vector<Suspect<S>> suspects;
  add_if_failing(suspects, whole, combination.values({&whole, 1})[0]);
  co_yield Steps::pause;

  std::fill(findings.begin(), findings.end(), true);
  while (!suspects.empty()) {
    std::size_t cost = 0;
    for (const Suspect<S>& suspect : suspects) cost += combination.cost(suspect.range.left());
    if (!effort.may_search(cost)) break;
    const std::size_t halves = 2 * suspects.size();
    co_yield halve<S>(engine, combination, effort, suspects);
    if (is_dense<S>(halves, suspects)) {
      co_yield check_one_by_one<S>(engine, equations, suspects, effort, findings);
      co_return;
    }
    // A weight is not a multiple of r, so a failing range of one is a failing equation.
    for (const Suspect<S>& suspect : suspects) {
      if (suspect.range.size() == 1) findings[suspect.range.begin] = false;
    }
    std::erase_if(suspects, [](const Suspect<S>& suspect) { return suspect.range.size() == 1; });
  }
  for (const Suspect<S>& suspect : suspects)
    std::fill_n(&findings[suspect.range.begin], suspect.range.size(), std::nullopt);
}

// What check_each() finds, found faster. Each equation has one term. It is never wrong about one
// that holds; each combination that it tries hides one that does not with probability 1/(2^64 - 1).
// It finds nothing about those that it still suspects when the effort's search runs out.
template <class S>
Steps check_batch(const EngineOf<S>& engine, std::span<const Equation<S>> equations, Effort& effort,
                  std::span<Finding> findings) {
  if (equations.size() <= 1) {
    co_yield check_each<S>(engine, equations, effort, findings);
    co_return;
  }

  const bool by_key = count_groups(equations, true) <= count_groups(equations, false);
  std::vector<std::size_t> order(equations.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return equations[a].terms[0].number(by_key) < equations[b].terms[0].number(by_key);
  });
  std::vector<Equation<S>> sorted;
  sorted.reserve(order.size());
  for (const std::size_t i : order) sorted.push_back(equations[i]);

  std::vector<Finding> results(equations.size());
  co_yield check_sorted<S>(engine, sorted, by_key, effort, results);
  for (std::size_t i = 0; i < order.size(); ++i) findings[order[i]] = results[i];
}

}  // namespace pairgate::bls
