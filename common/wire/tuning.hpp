// gRPC's start-up. These change the whole process, so they are for a program's main().
#pragma once

namespace pairgate::wire {

// Debian builds gRPC's locks with a deadlock detector, which takes a global lock for each of them.
void tune_grpc();

// Keeps all but the last words of gRPC and protobuf off standard error, unless GRPC_VERBOSITY asks
// for more.
void silence_grpc_log();

}  // namespace pairgate::wire
