#include "telemetry/library_logs.hpp"

#include <google/protobuf/stubs/logging.h>
#include <grpc/support/log.h>

#include <chrono>
#include <mutex>
#include <string>
#include <utility>

#include "telemetry/log.hpp"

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

void from_grpc(gpr_log_func_args* event) {
  static Relay relay("grpc");
  const std::string_view text = event->message;
  Level level = event->severity == GPR_LOG_SEVERITY_ERROR ? Level::warning : Level::debug;
  if (text.starts_with("assertion failed")) level = Level::error;
  relay.pass(level, text);
}

void from_protobuf(google::protobuf::LogLevel severity, const char* /*file*/, int /*line*/,
                   const std::string& text) {
  static Relay relay("protobuf");
  relay.pass(severity == google::protobuf::LOGLEVEL_FATAL ? Level::error : Level::warning, text);
}

}  // namespace

void take_over_library_logs() {
  gpr_log_verbosity_init();
  gpr_set_log_function(from_grpc);
  google::protobuf::SetLogHandler(from_protobuf);
}

}  // namespace pairgate::telemetry
