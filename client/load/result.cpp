#include "load/result.hpp"

#include <algorithm>

namespace pairgate::load {
namespace {

double per_second(std::uint64_t count, Duration time) {
  return time > Duration::zero() ? static_cast<double>(count) / in_seconds(time) : 0;
}

}  // namespace

std::uint64_t Result::failed_calls() const {
  std::uint64_t calls = 0;
  for (const auto& [reason, failed] : failures) calls += failed.calls;
  return calls;
}

double Result::calls_per_second() const { return per_second(completed_calls, measured); }

double Result::signatures_per_second() const {
  return per_second(completed_calls * step.batch_size, measured);
}

std::vector<double> Result::signatures_per_second_over_time() const {
  std::vector<double> rates;
  rates.reserve(timeline.size());
  for (const std::uint64_t calls : timeline)
    rates.push_back(per_second(calls * step.batch_size, interval));
  return rates;
}

bool Result::fell_behind() const { return late_calls * 100 > due_calls() || busiest_thread > 0.9; }

bool Result::is_unserved() const {
  return answered_calls() == 0 && completed_calls == 0 && (!interrupted || !failures.empty());
}

bool Result::server_failed() const {
  return is_unserved() || std::any_of(failures.begin(), failures.end(),
                                      [](const auto& entry) { return !entry.second.from_load; });
}

}  // namespace pairgate::load
