#include "telemetry/library_logs.hpp"

#include <chrono>
#include <mutex>
#include <string_view>
#include <utility>

#include "telemetry/log.hpp"
#include "wire/library_log.hpp"

namespace pairgate::telemetry {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds period{10};
constexpr int messages_a_period = 10;

class Relay {
 public:
  explicit constexpr Relay(std::string_view library) : library_(library) {}

  void pass(Level level, std::string_view text) {
    if (level == Level::error) {
      // The process is about to abort.
      log(level, library_, {{"detail", text}});
      flush_log();
      return;
    }
    const std::lock_guard lock(mutex_);
    if (const auto now = Clock::now(); now >= period_end_) {
      period_end_ = now + period;
      passed_ = 0;
    }
    if (passed_ == messages_a_period) {
      ++left_out_;
      return;
    }
    ++passed_;
    log(level, library_, {{"detail", text}, {"left_out", std::exchange(left_out_, 0)}});
  }

 private:
  std::string_view library_;
  std::mutex mutex_;
  Clock::time_point period_end_;
  int passed_ = 0;
  std::int64_t left_out_ = 0;
};

void relay(const wire::LibraryMessage& message) {
  using Message = wire::LibraryMessage;
  static Relay grpc("grpc");
  static Relay protobuf("protobuf");
  Level level = Level::debug;
  if (message.severity == Message::Severity::fault) level = Level::warning;
  if (message.severity == Message::Severity::fatal) level = Level::error;
  (message.library == Message::Library::grpc ? grpc : protobuf).pass(level, message.text);
}

}  // namespace

void take_over_library_logs() { wire::divert_library_logs(relay); }

}  // namespace pairgate::telemetry
