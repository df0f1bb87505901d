#include "service/pace.hpp"

#include <algorithm>

namespace pairgate::service {

void Pace::record(std::size_t cost, Clock::duration time) {
  // A small batch is mostly fixed cost, and says little about a large one.
  if (cost < small_cost / 2) return;
  const double latest = Seconds(time).count() / static_cast<double>(cost);
  seconds_for_unit_ += (latest - seconds_for_unit_) / 4;
}

bool Pace::allows(std::size_t cost_ahead, std::size_t threads, Clock::duration time_left) const {
  // So that a poor estimate is always corrected.
  if (cost_ahead < small_cost) return true;
  const std::size_t cost =
      std::max(std::min(cost_ahead, FairQueue::max_merged_cost), cost_ahead / threads);
  return 3 * seconds_for_unit_ * static_cast<double>(cost) <= Seconds(time_left).count();
}

}  // namespace pairgate::service
