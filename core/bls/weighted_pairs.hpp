// The pairs whose product is a random combination of equations. See combination.hpp.
#pragma once

#include <algorithm>
#include <optional>

#include "bls/equations.hpp"
#include "bls/weights.hpp"

namespace pairgate::bls {

struct Range {
  std::size_t begin, end;

  std::size_t size() const { return end - begin; }
  Range left() const { return {begin, begin + size() / 2}; }
  Range right() const { return {begin + size() / 2, end}; }
};

// Neighbours that share a key, or else a message, form a group and cost one pairing together.
template <class S>
class WeightedPairs {
 public:
  using Pair = typename Sides<S>::Pair;

  // Each equation has one term, and they are sorted by its number(by_key).
  WeightedPairs(const EngineOf<S>& engine, std::span<const Equation<S>> equations, bool by_key)
      : engine_(engine),
        equations_(equations),
        by_key_(by_key),
        weights_(random_weights(equations.size())) {
    for (std::size_t i = 0; i < equations.size(); ++i) {
      if (i == 0 || term(i).number(by_key) != term(i - 1).number(by_key)) {
        groups_.push_back({{i, i}, std::nullopt});
      }
      ++groups_.back().range.end;
      group_of_.push_back(groups_.size() - 1);
    }
  }

  std::size_t group_count(Range range) const {
    return group_of_[range.end - 1] - group_of_[range.begin] + 1;
  }

  // For each range, a pair for each group that it meets.
  std::vector<std::vector<Pair>> term_pairs(std::span<const Range> ranges) {
    std::vector<Range> runs;  // the parts of groups whose pair is not known yet
    for (const Range& range : ranges) {
      for_each_run(range, [&](Range run) {
        if (!known_pair(run)) runs.push_back(run);
      });
    }
    const std::vector<Pair> fresh = pairs_of(runs);

    std::vector<std::vector<Pair>> lists(ranges.size());
    auto next_fresh = fresh.begin();
    for (std::size_t i = 0; i < ranges.size(); ++i) {
      for_each_run(ranges[i], [&](Range run) {
        const Pair* known = known_pair(run);
        lists[i].push_back(known ? *known : *next_fresh++);
        Group& group = groups_[group_of_[run.begin]];
        if (run.size() == group.range.size()) group.pair = lists[i].back();
      });
    }
    return lists;
  }

  // For each range, the pair of its signatures.
  std::vector<Pair> closing_pairs(std::span<const Range> ranges) const {
    const auto signature_at = [&](std::size_t i) { return equations_[i].signature; };
    std::vector<Pair> pairs;
    for (const Signature& sum : weighted_sums<S>(ranges, signature_at)) {
      pairs.push_back(Sides<S>::closing_pair(engine_, sum));
    }
    return pairs;
  }

 private:
  using Signature = curve::Point<S>;
  using KeyGroup = typename Sides<S>::KeyGroup;

  struct Group {
    Range range;
    std::optional<Pair> pair;  // of the whole group
  };

  const Term<S>& term(std::size_t i) const { return equations_[i].terms[0]; }

  template <class Action>
  void for_each_run(Range range, Action action) const {
    for (std::size_t begin = range.begin; begin < range.end;) {
      const Range run{begin, std::min(range.end, groups_[group_of_[begin]].range.end)};
      action(run);
      begin = run.end;
    }
  }

  const Pair* known_pair(Range run) const {
    const Group& group = groups_[group_of_[run.begin]];
    return group.pair && run.size() == group.range.size() ? &*group.pair : nullptr;
  }

  // The weights go on the side that varies. A lone term could take either, and G1 is cheaper.
  bool weighs_hashes(Range run) const { return run.size() == 1 ? Sides<S>::signs_in_g1 : by_key_; }

  template <class G, class PointAt>
  std::vector<curve::Point<G>> weighted_sums(std::span<const Range> ranges,
                                             PointAt point_at) const {
    std::vector<curve::Point<G>> points;
    std::vector<curve::Weight> weights;
    std::vector<std::size_t> ends;
    for (const Range& range : ranges) {
      for (std::size_t i = range.begin; i < range.end; ++i) {
        points.push_back(point_at(i));
        weights.push_back(weights_[i]);
      }
      ends.push_back(points.size());
    }
    return engine_.template group<G>().weighted_sums_vartime(points, weights, ends);
  }

  std::vector<Pair> pairs_of(std::span<const Range> runs) const {
    std::vector<Range> hash_runs;
    std::vector<Range> key_runs;
    for (const Range& run : runs) (weighs_hashes(run) ? hash_runs : key_runs).push_back(run);
    const auto hash_sums =
        weighted_sums<S>(hash_runs, [&](std::size_t i) { return term(i).uncleared_hash; });
    const auto key_sums =
        weighted_sums<KeyGroup>(key_runs, [&](std::size_t i) { return term(i).key; });

    std::vector<Signature> hashes;
    std::vector<curve::Point<KeyGroup>> keys;
    auto hash_sum = hash_sums.begin();
    auto key_sum = key_sums.begin();
    for (const Range& run : runs) {
      hashes.push_back(weighs_hashes(run) ? *hash_sum++ : term(run.begin).uncleared_hash);
      keys.push_back(weighs_hashes(run) ? term(run.begin).key : *key_sum++);
    }
    hashes = engine_.template group<S>().clear_cofactor(hashes);

    std::vector<Pair> pairs;
    pairs.reserve(runs.size());
    for (std::size_t i = 0; i < runs.size(); ++i)
      pairs.push_back(Sides<S>::pair(hashes[i], keys[i]));
    return pairs;
  }

  const EngineOf<S>& engine_;
  std::span<const Equation<S>> equations_;
  bool by_key_;
  std::vector<curve::Weight> weights_;
  std::vector<Group> groups_;
  std::vector<std::size_t> group_of_;
};

}  // namespace pairgate::bls
