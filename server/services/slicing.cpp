#include "services/slicing.hpp"

#include <algorithm>
#include <numeric>

namespace pairgate::services {
namespace {

// A few milliseconds: single calls, and the smallest batches.
constexpr std::size_t max_quick_cost = 64;
// Each part pays a batch's fixed cost again, which is about that of 50 signatures.
constexpr std::size_t min_part_cost = 512;
// This bounds the memory of a part, and how many threads a large batch leaves idle.
constexpr std::size_t max_part_cost = 2048;

std::size_t divide_up(std::size_t a, std::size_t b) { return (a + b - 1) / b; }

std::size_t part_count(std::size_t cost, std::size_t threads) {
  const std::size_t needed = divide_up(cost, max_part_cost);
  const std::size_t affordable = std::max<std::size_t>(cost / min_part_cost, 1);
  // Whole rounds, so that no thread idles through the last one.
  return std::min(divide_up(needed, threads) * threads, affordable);
}

}  // namespace

Slicing slice_by_cost(std::span<const std::size_t> costs, std::size_t threads) {
  using Queue = service::Queue;
  const std::size_t total = std::accumulate(costs.begin(), costs.end(), std::size_t{0});
  const std::size_t count = part_count(total, threads);

  Slicing slicing{total <= max_quick_cost ? Queue::quick : Queue::bulk, {0}, total};
  std::size_t cost_so_far = 0;
  std::size_t shares_filled = 0;
  for (std::size_t i = 0; i < costs.size(); ++i) {
    cost_so_far += costs[i];
    if (const std::size_t shares = cost_so_far * count / total; shares > shares_filled) {
      slicing.bounds.push_back(i + 1);
      shares_filled = shares;
    }
  }
  return slicing;
}

}  // namespace pairgate::services
