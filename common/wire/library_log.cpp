#include "wire/library_log.hpp"

#include <google/protobuf/stubs/common.h>
#include <grpc/support/log.h>

#include <atomic>
#include <mutex>
#include <string>

// From gRPC 1.65 and protobuf 22, each logs through Abseil and has no hook of its own.
#if GOOGLE_PROTOBUF_VERSION < 4022000
#define PAIRGATE_PROTOBUF_LOG_HOOK
#include <google/protobuf/stubs/logging.h>
#endif
#ifdef PAIRGATE_ABSEIL_LOG
#include <absl/log/globals.h>
#include <absl/log/initialize.h>
#include <absl/log/log_sink.h>
#include <absl/log/log_sink_registry.h>
#endif

namespace pairgate::wire {
namespace {

using Library = LibraryMessage::Library;
using Severity = LibraryMessage::Severity;

std::atomic<LibraryLog> library_log = nullptr;

void pass_on(const LibraryMessage& message) { library_log.load()(message); }

#ifdef PAIRGATE_ABSEIL_LOG
class AbseilSink : public absl::LogSink {
 public:
  void Send(const absl::LogEntry& entry) override {
    // A fatal message comes a second time, with the stack.
    if (!entry.stacktrace().empty()) return;
    const bool is_protobuf = entry.source_filename().find("google/protobuf") != std::string::npos;
    Severity severity = Severity::detail;
    if (entry.log_severity() >= absl::LogSeverity::kWarning) severity = Severity::fault;
    if (entry.log_severity() == absl::LogSeverity::kFatal) severity = Severity::fatal;
    const auto text = entry.text_message();
    pass_on(
        {is_protobuf ? Library::protobuf : Library::grpc, severity, {text.data(), text.size()}});
  }
};
#endif

void install_log_hooks() {
#ifdef PAIRGATE_ABSEIL_LOG
  // Until this, Abseil writes everything to standard error. It aborts if it is called twice.
  absl::InitializeLog();
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kInfinity);
  // Never destroyed, since gRPC's threads may log while the process ends.
  static auto* const sink = new AbseilSink;
  absl::AddLogSink(sink);
#endif
#ifdef PAIRGATE_GRPC_LOG_HOOK
  gpr_log_verbosity_init();
  gpr_set_log_function([](gpr_log_func_args* event) {
    const std::string_view text = event->message;
    Severity severity = Severity::detail;
    if (event->severity == GPR_LOG_SEVERITY_ERROR) severity = Severity::fault;
    if (text.starts_with("assertion failed")) severity = Severity::fatal;
    pass_on({Library::grpc, severity, text});
  });
#endif
#ifdef PAIRGATE_PROTOBUF_LOG_HOOK
  google::protobuf::SetLogHandler([](google::protobuf::LogLevel level, const char* /*file*/,
                                     int /*line*/, const std::string& text) {
    const bool is_fatal = level == google::protobuf::LOGLEVEL_FATAL;
    pass_on({Library::protobuf, is_fatal ? Severity::fatal : Severity::fault, text});
  });
#endif
}

}  // namespace

void divert_library_logs(LibraryLog receiver) {
  library_log = receiver;
  static std::once_flag installed;
  std::call_once(installed, install_log_hooks);
}

}  // namespace pairgate::wire
