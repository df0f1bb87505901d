#include "wire/tuning.hpp"

#include <absl/synchronization/mutex.h>

namespace pairgate::wire {

void tune_grpc() { absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore); }

}  // namespace pairgate::wire
