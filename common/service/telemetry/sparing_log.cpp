#include "telemetry/sparing_log.hpp"

#include <utility>

namespace pairgate::telemetry {

void SparingLog::write(Level level, std::string_view detail) {
  constexpr std::chrono::seconds period{10};
  constexpr int messages_a_period = 10;
  const std::scoped_lock lock(mutex_);
  if (const auto now = std::chrono::steady_clock::now(); now >= period_end_) {
    period_end_ = now + period;
    written_ = 0;
  }
  if (written_ == messages_a_period) {
    ++left_out_;
    return;
  }
  ++written_;
  log(level, message_, {{"detail", detail}, {"left_out", std::exchange(left_out_, 0)}});
}

}  // namespace pairgate::telemetry
