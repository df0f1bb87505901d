#pragma once

#include <chrono>
#include <cstddef>

#include "service/fair_queue.hpp"

namespace pairgate::service {

// How long merged work has lately taken, and so whether more of it can be done in time. Merged
// calls all end together, so a batch that grows past their deadlines completes none of them.
class Pace {
 public:
  void record(std::size_t cost, Clock::duration time);

  // A call waits for the batch that is running, and then for its own. Each may take a third of its
  // time, which leaves a third for the network and for error.
  bool allows(std::size_t cost_ahead, std::size_t threads, Clock::duration time_left) const;

 private:
  using Seconds = std::chrono::duration<double>;
  static constexpr std::size_t small_cost = 128;

  double seconds_for_unit_ = 0;
};

}  // namespace pairgate::service
