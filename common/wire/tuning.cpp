#include "wire/tuning.hpp"

#include <absl/synchronization/mutex.h>
#include <grpc/support/log.h>

#include <cstdlib>

namespace pairgate::wire {

void tune_grpc() { absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore); }

void silence_grpc_log() {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes the environment
  if (!std::getenv("GRPC_VERBOSITY")) gpr_set_log_function([](gpr_log_func_args* /*entry*/) {});
}

}  // namespace pairgate::wire
