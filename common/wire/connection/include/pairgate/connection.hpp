// How a client reaches a server, and how that fails.
#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <utility>

namespace pairgate {

struct ClientOptions {
  // HOST:PORT, with an IPv6 address in brackets, or several with commas. Calls are spread over the
  // healthy replicas among all their addresses. "localhost" means 127.0.0.1. If empty, the
  // profile's, or with no profile 127.0.0.1:50051.
  std::string server{};
  // Plaintext in place of TLS: to loopback addresses only, and never with a credential.
  bool insecure = false;

  // A file that gives the options left empty: the server, and the five below. Its credential is
  // used only if there is none here.
  std::filesystem::path profile{};
  // What to trust for the server's certificate, in PEM. Without it, the system's roots.
  std::string ca{};
  // The credential: a certificate with its private key, both in PEM, or an API key.
  std::string certificate{};
  std::string private_key{};
  std::string api_key{};
  // The name in the server's certificate, if that is not HOST. A list of different hosts needs it.
  std::string server_name{};

  // How long the server may take to describe itself, which it does before any other call.
  std::chrono::milliseconds connect_timeout = std::chrono::seconds(5);
  // How long it may take over each request that a call is split into. A server that has died or
  // frozen is noticed within about 20 seconds, however long this is.
  std::chrono::milliseconds request_timeout = std::chrono::minutes(5);
  // How long to keep sending a request again while the server refuses it with a hint to wait, as
  // when it is overloaded, or the call is cut off; and for issuing and redeeming, while no server
  // can be reached. Zero turns that off.
  std::chrono::milliseconds retry_timeout = std::chrono::seconds(30);
  // How many asynchronous calls run at once, each on a thread. The rest wait their turn.
  std::size_t max_async_calls = 64;
};

// The server could not be reached, or refused or failed a call. This says nothing about whether any
// signature is valid.
class ServiceError : public std::runtime_error {
 public:
  // gRPC's canonical status codes.
  enum class Code {
    cancelled = 1,
    unknown = 2,
    invalid_argument = 3,
    deadline_exceeded = 4,
    not_found = 5,
    already_exists = 6,
    permission_denied = 7,
    resource_exhausted = 8,
    failed_precondition = 9,
    aborted = 10,
    out_of_range = 11,
    unimplemented = 12,
    internal = 13,
    unavailable = 14,
    data_loss = 15,
    unauthenticated = 16,
  };

  ServiceError(Code code, std::string reason, const std::string& message,
               std::chrono::milliseconds retry_after = {})
      : std::runtime_error(message),
        code_(code),
        reason_(std::move(reason)),
        retry_after_(retry_after) {}

  Code code() const noexcept { return code_; }
  // A constant for programs, such as "OVERLOADED". Empty if the failure came from the transport.
  const std::string& reason() const noexcept { return reason_; }
  // How long the server asked us to wait before sending the request again. Zero if it did not say.
  std::chrono::milliseconds retry_after() const noexcept { return retry_after_; }

 private:
  Code code_;
  std::string reason_;
  std::chrono::milliseconds retry_after_;
};

}  // namespace pairgate
