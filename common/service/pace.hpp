#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>

#include "service/fair_queue.hpp"

namespace pairgate::service {

// How long merged work has lately taken, and so whether more of it can be done in time. Merged
// calls all end together, so a batch that grows past their deadlines completes none of them.
class Pace {
 public:
  void record(std::size_t cost, Clock::duration time) {
    // A small batch is mostly fixed cost, and says little about a large one.
    if (cost < small_cost / 2) return;
    const double latest = Seconds(time).count() / static_cast<double>(cost);
    seconds_for_unit_ += (latest - seconds_for_unit_) / 4;
  }

  // A call waits for the batch that is running, and then for its own. Each may take a third of its
  // time, which leaves a third for the network and for error.
  bool allows(std::size_t cost_ahead, std::size_t threads, Clock::duration time_left) const {
    // So that a poor estimate is always corrected.
    if (cost_ahead < small_cost) return true;
    const std::size_t cost =
        std::max(std::min(cost_ahead, FairQueue::max_merged_cost), cost_ahead / threads);
    return 3 * seconds_for_unit_ * static_cast<double>(cost) <= Seconds(time_left).count();
  }

 private:
  using Seconds = std::chrono::duration<double>;
  static constexpr std::size_t small_cost = 128;

  double seconds_for_unit_ = 0;
};

}  // namespace pairgate::service
