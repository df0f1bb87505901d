#include "service/clock_guard.hpp"

#include "base/clock_file.hpp"
#include "telemetry/log.hpp"

namespace pairgate::service {

namespace chrono = std::chrono;

ClockGuard::ClockGuard(const std::filesystem::path& clock_file) {
  if (!clock_file.empty()) simulated_ = clock_in(clock_file);
}

chrono::sys_seconds ClockGuard::now() const {
  if (simulated_) return chrono::sys_seconds(chrono::seconds(simulated_()));
  return chrono::floor<chrono::seconds>(chrono::system_clock::now());
}

ClockGuard::Trust ClockGuard::judge(chrono::sys_seconds wall, SteadyTime steady) {
  if (simulated_) return {true, true, true};
  const Offset offset{
      wall.time_since_epoch() - chrono::floor<chrono::seconds>(steady.time_since_epoch()), steady};
  const auto is_near = [&](const Offset& other) {
    return chrono::abs(offset.value - other.value) <= chrono::minutes(5);
  };
  const auto is_old = [&](const Offset& other) { return steady - other.since >= chrono::hours(1); };

  const std::scoped_lock lock(mutex_);
  if (!latest_) latest_ = believed_ = offset;
  if (!is_near(*latest_)) {
    log(telemetry::Level::warning, "the clock has jumped; check that it is right");
    latest_ = offset;
  }
  if (!is_near(believed_) && is_old(*latest_)) believed_ = offset;
  // Both follow a slow drift.
  latest_->value = offset.value;
  const bool is_believed = is_near(believed_);
  if (is_believed) believed_.value = offset.value;
  return {is_believed, is_old(*latest_), is_believed && is_old(believed_)};
}

}  // namespace pairgate::service
