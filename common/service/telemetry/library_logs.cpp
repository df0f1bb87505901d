#include "telemetry/library_logs.hpp"

#include "telemetry/log.hpp"
#include "telemetry/sparing_log.hpp"
#include "wire/library_log.hpp"

namespace pairgate::telemetry {
namespace {

void relay(const wire::LibraryMessage& message) {
  using Message = wire::LibraryMessage;
  static SparingLog grpc("grpc");
  static SparingLog protobuf("protobuf");
  const bool is_grpc = message.library == Message::Library::grpc;
  if (message.severity == Message::Severity::fatal) {
    // The process is about to abort.
    log(Level::error, is_grpc ? "grpc" : "protobuf", {{"detail", message.text}});
    flush_log();
    return;
  }
  const Level level = message.severity == Message::Severity::fault ? Level::warning : Level::debug;
  (is_grpc ? grpc : protobuf).write(level, message.text);
}

}  // namespace

void take_over_library_logs() { wire::divert_library_logs(relay); }

}  // namespace pairgate::telemetry
