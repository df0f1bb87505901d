#pragma once

namespace pairgate::sdk {

// Keeps gRPC's own log off standard error, in the whole process, unless GRPC_VERBOSITY asks for it.
void silence_grpc_log();

}  // namespace pairgate::sdk
