#pragma once

namespace pairgate::telemetry {

// Sends the messages of gRPC and protobuf to the log, a few at a time: anyone can cause one, with a
// malformed request.
void take_over_library_logs();

}  // namespace pairgate::telemetry
