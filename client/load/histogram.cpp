#include "load/histogram.hpp"

#include <algorithm>
#include <bit>

namespace pairgate::load {
namespace {

// Each doubling of the time is cut into this many buckets of equal width.
constexpr std::uint64_t per_doubling = 128;

std::size_t bucket_of(Duration time) {
  const auto ticks = static_cast<std::uint64_t>(time.count());
  const std::uint64_t dropped_bits = std::bit_width(ticks / (2 * per_doubling));
  return dropped_bits * per_doubling + (ticks >> dropped_bits);
}

Duration top_of(std::size_t bucket) {
  const std::uint64_t dropped_bits = std::max<std::uint64_t>(bucket / per_doubling, 1) - 1;
  return Duration(((bucket - dropped_bits * per_doubling + 1) << dropped_bits) - 1);
}

}  // namespace

Histogram::Histogram() : buckets_(bucket_of(Duration::max()) + 1) {}

void Histogram::add(Duration time) {
  ++buckets_[bucket_of(std::max(time, Duration::zero()))];
  ++count_;
  max_ = std::max(max_, time);
}

std::optional<Duration> Histogram::percentile(unsigned thousandths) const {
  if (count_ < samples_needed(thousandths)) return std::nullopt;
  const std::uint64_t rank = (count_ * thousandths + 999) / 1000;
  std::size_t bucket = 0;
  for (std::uint64_t seen = buckets_[0]; seen < rank;) seen += buckets_[++bucket];
  return std::min(top_of(bucket), max_);
}

std::uint64_t Histogram::samples_needed(unsigned thousandths) {
  const unsigned above = 1000 - thousandths;
  return above == 0 ? 1 : (999 + above) / above;
}

}  // namespace pairgate::load
