// The machine-readable part of a status, in gRPC's standard form: a google.rpc.Status that holds a
// google.rpc.ErrorInfo, and a google.rpc.RetryInfo if there is a hint.
#pragma once

#include <grpcpp/support/status.h>

#include <chrono>
#include <map>
#include <string>

namespace pairgate::wire {

struct ErrorInfo {
  std::string reason;  // in UPPER_SNAKE_CASE
  // NOLINTNEXTLINE(readability-redundant-member-init): it lets callers leave the field out
  std::map<std::string, std::string> metadata{};
  std::chrono::milliseconds retry_after{};  // zero if there is no hint
};

grpc::Status error_status(grpc::StatusCode code, const ErrorInfo& info, const std::string& message);

// Empty if the status holds none from Pairgate, as when the transport or a proxy made it.
ErrorInfo error_info(const grpc::Status& status);

}  // namespace pairgate::wire
