#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "load/step.hpp"

namespace pairgate::load {

// Any number of times, in constant memory.
class Histogram {
 public:
  Histogram();

  void add(Duration time);
  std::uint64_t count() const { return count_; }

  // The least time that this many thousandths of the samples do not pass. It is never too low, and
  // less than 1% too high. 1000 gives the exact maximum. Nothing if there are too few samples.
  std::optional<Duration> percentile(unsigned thousandths) const;

  // With fewer, no sample lies above the percentile, which is then only the maximum.
  static std::uint64_t samples_needed(unsigned thousandths);

 private:
  std::vector<std::uint64_t> buckets_;
  std::uint64_t count_ = 0;
  Duration max_{};
};

}  // namespace pairgate::load
