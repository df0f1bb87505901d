#pragma once

#include <chrono>
#include <map>
#include <stdexcept>
#include <string>
#include <utility>

namespace pairgate {

// Ends a call with a status that its caller gets to read. Any other exception is logged, and
// reported as INTERNAL.
class Refusal : public std::runtime_error {
 public:
  // gRPC's canonical status codes.
  enum class Code {
    cancelled = 1,
    invalid_argument = 3,
    deadline_exceeded = 4,
    not_found = 5,
    already_exists = 6,
    permission_denied = 7,
    resource_exhausted = 8,
    failed_precondition = 9,
    aborted = 10,
    unimplemented = 12,
    internal = 13,
    unavailable = 14,
    data_loss = 15,
    unauthenticated = 16,
  };

  using Metadata = std::map<std::string, std::string>;

  // `reason` is a constant in UPPER_SNAKE_CASE, which the .proto files list.
  Refusal(Code code, std::string reason, const std::string& message, Metadata metadata = {},
          std::chrono::milliseconds retry_after = {})
      : std::runtime_error(message),
        code_(code),
        reason_(std::move(reason)),
        metadata_(std::move(metadata)),
        retry_after_(retry_after) {}

  static Refusal invalid_field(const std::string& message) {
    return {Code::invalid_argument, "INVALID_FIELD", message};
  }

  Code code() const { return code_; }
  const std::string& reason() const { return reason_; }
  const Metadata& metadata() const { return metadata_; }
  // Zero if there is no hint.
  std::chrono::milliseconds retry_after() const { return retry_after_; }

 private:
  Code code_;
  std::string reason_;
  Metadata metadata_;
  std::chrono::milliseconds retry_after_;
};

}  // namespace pairgate
