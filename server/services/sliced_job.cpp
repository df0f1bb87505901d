#include "services/sliced_job.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

namespace pairgate::services {

// Enough to keep the threads busy to the end of a round. Parts that wait hold no memory.
std::size_t SlicedJob::most_begun() const { return 4 * resources_.threads; }

void SlicedJob::begin_more() {
  while (begun_.size() < most_begun() && next_part_ < slicing_.parts())
    begun_.push_back({next_part_++});
}

void SlicedJob::cut_by(std::span<const std::size_t> costs) {
  slicing_ = slice_by_cost(costs, resources_.threads);
  begin_more();
}

service::Job::Plan SlicedJob::plan_for(std::size_t memory, std::size_t items, Merger merger) const {
  // Only work in the quick queue is merged: the rest is a batch already.
  const bool is_quick = slicing_.queue == service::Queue::quick;
  return {.queue = slicing_.queue,
          .slices = begun_.size(),
          .memory = memory,
          .items = items,
          .merger = is_quick ? merger : nullptr,
          .cost = slicing_.cost,
          .working_memory = working_memory_};
}

void SlicedJob::count_working_memory(std::span<const std::size_t> each) {
  std::vector<std::size_t> parts;
  for (std::size_t i = 0; i < slicing_.parts(); ++i) {
    const auto own = each.subspan(slicing_.bounds[i], slicing_.size_of(i));
    parts.push_back(std::reduce(own.begin(), own.end()));
  }
  std::sort(parts.begin(), parts.end(), std::greater());
  parts.resize(std::min(parts.size(), most_begun()));
  working_memory_ = std::reduce(parts.begin(), parts.end());
}

void SlicedJob::run(std::size_t slice) {
  using Clock = std::chrono::steady_clock;
  Part& part = begun_.at(slice - first_slice_);
  if (!part.steps) part.steps = work(part.number);
  Clock::time_point now = Clock::now();
  const Clock::time_point end = now + resources_.slice_time;
  while (part.steps->advance()) {
    // The next step is taken to be as long as the last.
    const Clock::time_point before = std::exchange(now, Clock::now());
    if (now + (now - before) >= end) return;
  }
  part.steps.reset();
  part.is_done = true;
}

std::size_t SlicedJob::next_round() {
  first_slice_ += begun_.size();
  std::erase_if(begun_, [](const Part& part) { return part.is_done; });
  begin_more();
  return begun_.size();
}

}  // namespace pairgate::services
