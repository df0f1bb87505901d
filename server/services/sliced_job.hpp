#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "services/services.hpp"
#include "services/slicing.hpp"
#include "suites/steps.hpp"

namespace pairgate::services {

// Long enough to fill the lanes and to spread a batch's fixed costs.
inline constexpr std::size_t step_cost = 16'384;

// A job whose items are cut into parts, which run in parallel. A slice runs one part's steps until
// its time is up, and the part goes on in the next round. So what a part turns out to cost, and how
// fast this CPU is, change only the number of slices.
class SlicedJob : public service::Job {
 public:
  void run(std::size_t slice) final;
  std::size_t next_round() final;

 protected:
  explicit SlicedJob(const Resources& resources) : resources_(resources) {}

  const Resources& resources() const { return resources_; }
  const Slicing& slicing() const { return slicing_; }

  // Call it once, with each item's cost.
  void cut_by(std::span<const std::size_t> costs);
  Plan plan_for(std::size_t memory, std::size_t items, Merger merger = nullptr) const;
  // Adds to the plan the most that the parts hold between their steps, given what each item does.
  void count_working_memory(std::span<const std::size_t> each);
  // For a merger that has left nothing of this job to do.
  void skip_work() { begun_.clear(); }

 private:
  struct Part {
    std::size_t number;
    std::optional<Steps> steps{};
    bool is_done = false;
  };

  virtual Steps work(std::size_t part) = 0;
  std::size_t most_begun() const;
  void begin_more();

  const Resources& resources_;
  Slicing slicing_{};
  std::vector<Part> begun_;      // one for each slice of this round
  std::size_t first_slice_ = 0;  // of this round
  std::size_t next_part_ = 0;
  std::size_t working_memory_ = 0;
};

}  // namespace pairgate::services
