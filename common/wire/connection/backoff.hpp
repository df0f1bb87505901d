#pragma once

#include <chrono>
#include <optional>

namespace pairgate::wire {

// The waits between the attempts at one request. Each is the server's hint plus a random part whose
// range doubles, so that callers who were refused together do not return together.
class Backoff {
 public:
  // `timeout` counts from the first refusal. No wait ends past the deadline.
  explicit Backoff(
      std::chrono::milliseconds timeout,
      std::chrono::steady_clock::time_point deadline = std::chrono::steady_clock::time_point::max())
      : timeout_(timeout), deadline_(deadline) {}

  // Nothing if there is no hint, or if the timeout would pass before the hint does.
  std::optional<std::chrono::milliseconds> next_wait(std::chrono::milliseconds hint,
                                                     std::chrono::steady_clock::time_point now);
  // Sleeps for the next wait. False if there is none.
  bool wait(std::chrono::milliseconds hint);

 private:
  std::chrono::milliseconds timeout_;
  std::chrono::steady_clock::time_point deadline_;
  std::optional<std::chrono::steady_clock::time_point> first_refusal_;
  std::chrono::milliseconds spread_{20};
};

}  // namespace pairgate::wire
