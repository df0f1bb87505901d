#pragma once

#include <chrono>
#include <cstdint>
#include <mutex>
#include <string_view>

#include "telemetry/log.hpp"

namespace pairgate::telemetry {

// For a message that anyone can cause: it is logged a few times in each period, with a count of
// those that were left out.
class SparingLog {
 public:
  explicit constexpr SparingLog(std::string_view message) : message_(message) {}

  void write(Level level, std::string_view detail);

 private:
  std::string_view message_;
  std::mutex mutex_;
  std::chrono::steady_clock::time_point period_end_;
  int written_ = 0;
  std::int64_t left_out_ = 0;
};

}  // namespace pairgate::telemetry
