// Random linear combinations of verification equations: Bellare, Garay and Rabin's small exponents
// test ("Fast batch verification for modular exponentiation and digital signatures", 1998).
//
// Equation i has the value v_i = e(hash, key)/e(signature, generator), which is 1 if it holds. It
// gets a random weight w_i, and a range has the value ∏ v_i^w_i. GT has prime order, so if any v_i
// is not 1, at most one choice of that w_i makes the product 1.
#pragma once

#include "bls/weighted_pairs.hpp"

namespace pairgate::bls {

// A batch with many groups is halved into blocks, whose Miller values are kept. So the search for a
// bad equation repeats Miller loops only inside that equation's block.
template <class S>
class Combination {
 public:
  using Gt = typename PairingOf<S>::Gt;
  using Miller = typename PairingOf<S>::Miller;
  using Pair = typename PairingOf<S>::Pair;

  // The equations are as WeightedPairs needs them.
  Combination(const EngineOf<S>& engine, std::span<const Equation<S>> equations, bool by_key)
      : engine_(engine), pairs_(engine, equations, by_key), blocks_{{0, equations.size()}} {
    for (std::size_t i = 0; i < blocks_.size(); ++i) {
      while (pairs_.group_count(blocks_[i]) > block_groups) {
        const Range whole = blocks_[i];
        blocks_[i] = whole.left();
        blocks_.insert(blocks_.begin() + static_cast<std::ptrdiff_t>(i + 1), whole.right());
      }
    }
    if (blocks_.size() == 1) blocks_.clear();
  }

  // This must end before any value is asked for.
  Steps evaluate_blocks(const Effort& effort) {
    while (block_values_.size() < blocks_.size()) {
      const auto some = effort.part(std::span<const Range>(blocks_), block_values_.size(),
                                    block_groups * pair_cost<S>);
      const std::vector<std::vector<Pair>> lists = pairs_.term_pairs(some);
      co_yield Steps::pause;
      for (const Miller& value : miller_values(lists)) block_values_.push_back(value);
      co_yield Steps::pause;
    }
  }

  // Of a range's value, as Effort counts it.
  std::size_t cost(Range range) const {
    const std::size_t loops = values_within(range).empty() ? pairs_.group_count(range) : 0;
    return loops * pair_cost<S> + closing_cost<S> + range.size() * point_cost<S> / 2;
  }

  // Each range is the whole batch, or comes from it by halving.
  WipedVector<Gt> values(std::span<const Range> ranges) {
    std::vector<Range> uncovered(ranges.begin(), ranges.end());
    for (Range& range : uncovered) {
      if (!values_within(range).empty()) range.end = range.begin;
    }
    std::vector<std::vector<Pair>> lists = pairs_.term_pairs(uncovered);
    const std::vector<Pair> closing = pairs_.closing_pairs(ranges);
    for (std::size_t i = 0; i < ranges.size(); ++i) lists[i].push_back(closing[i]);

    WipedVector<Miller> products = miller_values(lists);
    for (std::size_t i = 0; i < ranges.size(); ++i) {
      for (const Miller& value : values_within(ranges[i])) {
        products[i] = engine_.pairing.join(products[i], value);
      }
    }
    return engine_.pairing.finish(products);
  }

 private:
  static constexpr std::size_t block_groups = 32;

  // Such a range is made of whole blocks, or else lies strictly inside one.
  std::span<const Miller> values_within(Range range) const {
    const auto first = std::partition_point(blocks_.begin(), blocks_.end(),
                                            [&](Range block) { return block.begin < range.begin; });
    const auto last = std::partition_point(first, blocks_.end(),
                                           [&](Range block) { return block.end <= range.end; });
    return std::span(block_values_).subspan(first - blocks_.begin(), last - first);
  }

  WipedVector<Miller> miller_values(const std::vector<std::vector<Pair>>& lists) const {
    std::vector<Pair> pairs;
    std::vector<std::size_t> ends;
    for (const std::vector<Pair>& list : lists) {
      pairs.insert(pairs.end(), list.begin(), list.end());
      ends.push_back(pairs.size());
    }
    return engine_.pairing.miller_products(pairs, ends);
  }

  const EngineOf<S>& engine_;
  WeightedPairs<S> pairs_;
  std::vector<Range> blocks_;
  WipedVector<Miller> block_values_;
};

}  // namespace pairgate::bls
