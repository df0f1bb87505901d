#include "wire/tuning.hpp"

#include <absl/synchronization/mutex.h>

#include <cstdlib>
#include <iostream>

#include "wire/library_log.hpp"

namespace pairgate::wire {

void tune_grpc() { absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore); }

void silence_grpc_log() {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes the environment
  if (std::getenv("GRPC_VERBOSITY")) return;
  divert_library_logs([](const LibraryMessage& message) {
    if (message.severity == LibraryMessage::Severity::fatal) std::cerr << message.text << '\n';
  });
}

}  // namespace pairgate::wire
