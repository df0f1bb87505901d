#pragma once

namespace pairgate::wire {

// For a program's main(), since it changes the whole process. Debian builds gRPC's locks with a
// deadlock detector, which takes a global lock for each of them.
void tune_grpc();

}  // namespace pairgate::wire
