#include "load/tally.hpp"

#include <absl/status/status.h>

#include <algorithm>

namespace pairgate::load {
namespace {

using Code = ServiceError::Code;

constexpr Duration shortest_interval = std::chrono::milliseconds(500);
constexpr Duration::rep most_intervals = 120;
// Further reasons are counted under their codes.
constexpr std::size_t most_reasons = 32;

std::string code_name(Code code) {
  const std::string name = absl::StatusCodeToString(static_cast<absl::StatusCode>(code));
  return name.empty() ? "UNKNOWN" : name;
}

}  // namespace

Tally::Tally(const Requests& requests, const Step& step, Clock::time_point start)
    : requests_(requests), from_(start + step.warmup) {
  const auto intervals =
      std::clamp<Duration::rep>(step.duration / shortest_interval, 1, most_intervals);
  result_.step = step;
  result_.measured = step.duration;
  result_.interval = step.duration / intervals;
  result_.timeline.resize(intervals);
}

void Tally::add(const Answer& answer) {
  const std::scoped_lock lock(mutex_);
  check_verdicts(answer);
  // What is left after an interruption has been cancelled, which is no fault of the server's.
  if (result_.interrupted) return;

  const bool counts = answer.call.due >= from_;
  if (answer.failure) {
    result_.last_failure = answer.failure->what();
    if (counts) add_failure(*answer.failure);
    return;
  }
  if (counts) result_.latency.add(answer.arrived - answer.call.due);
  if (answer.arrived < from_ || answer.arrived >= from_ + result_.measured) return;
  ++result_.completed_calls;
  const std::size_t interval = (answer.arrived - from_) / result_.interval;
  ++result_.timeline[std::min(interval, result_.timeline.size() - 1)];
}

void Tally::check_verdicts(const Answer& answer) {
  for (std::size_t i = 0; i < answer.valid.size(); ++i) {
    const std::uint64_t place = answer.call.first + i;
    if (answer.valid[i] == requests_.is_valid(place)) continue;
    if (result_.wrong_verdicts++ > 0) continue;
    result_.first_wrong_verdict = (answer.valid[i] ? "it accepted the negated signature of item "
                                                   : "it refused the valid signature of item ") +
                                  std::to_string(place % requests_.size());
  }
}

void Tally::add_failure(const ServiceError& error) {
  const bool by_reason = !error.reason().empty() && (result_.failures.size() < most_reasons ||
                                                     result_.failures.contains(error.reason()));
  Failures& failures = result_.failures[by_reason ? error.reason() : code_name(error.code())];
  if (failures.calls++ == 0) {
    failures.code = code_name(error.code());
    failures.example = error.what();
    failures.from_load =
        error.code() == Code::resource_exhausted || error.code() == Code::deadline_exceeded;
  }
  if (error.retry_after().count() > 0) ++failures.with_retry_hint;
}

void Tally::add_due(Clock::time_point due, Clock::time_point free_since, Clock::time_point now) {
  if (due < from_) return;
  const Duration lag = now - std::max(due, free_since);
  const std::scoped_lock lock(mutex_);
  if (free_since > due) ++result_.held_calls;
  if (lag > tolerated_lag) ++result_.late_calls;
  result_.max_lag = std::max(result_.max_lag, lag);
}

void Tally::add_unsent(Clock::time_point due) {
  const std::scoped_lock lock(mutex_);
  if (due >= from_) ++result_.unsent_calls;
}

void Tally::add_thread(double share_of_core) {
  const std::scoped_lock lock(mutex_);
  result_.busiest_thread = std::max(result_.busiest_thread, share_of_core);
}

void Tally::interrupt() {
  const std::scoped_lock lock(mutex_);
  if (result_.interrupted) return;
  result_.interrupted = true;
  result_.measured = std::clamp(Clock::now() - from_, Duration::zero(), result_.step.duration);
  result_.timeline.resize(result_.measured / result_.interval);
}

Result Tally::result() {
  const std::scoped_lock lock(mutex_);
  return result_;
}

}  // namespace pairgate::load
