// One stretch of steady load.
#pragma once

#include <chrono>
#include <cstddef>

namespace pairgate::load {

using Clock = std::chrono::steady_clock;
using Duration = std::chrono::nanoseconds;

inline double in_seconds(Duration time) { return std::chrono::duration<double>(time).count(); }

inline Duration from_seconds(double seconds) {
  return std::chrono::round<Duration>(std::chrono::duration<double>(seconds));
}

// A server takes 2,048. Any more wait inside gRPC, which sends them only as they expire.
inline constexpr std::size_t calls_per_connection = 2000;

struct Step {
  std::size_t batch_size = 1;
  // With no rate, this many calls are kept in flight. With one, at most this many.
  std::size_t in_flight = 1;
  double rate = 0;  // calls a second
  Duration warmup{};
  Duration duration{};
  Duration timeout{};

  bool is_paced() const { return rate > 0; }
};

}  // namespace pairgate::load
