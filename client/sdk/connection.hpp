#pragma once

#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>

#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "pairgate/client.hpp"
#include "pairgate/v1/info.grpc.pb.h"
#include "pairgate/v1/verification.grpc.pb.h"

namespace pairgate::sdk {

// The channel to one server, what that server has said of itself, and the wording of its failures.
class Connection {
 public:
  explicit Connection(const ClientOptions& options);

  ServerInfo fetch_info();
  // The last answer, or a new one if there is none.
  ServerInfo info();

  // For callers that make their own stubs. Each call's context must pass through authorize().
  std::shared_ptr<grpc::Channel> channel() const { return channel_; }
  // Adds the API key, if there is one.
  void authorize(grpc::ClientContext& context) const;

  v1::VerificationService::Stub& verification() { return verification_; }
  std::chrono::milliseconds request_timeout() const { return options_.request_timeout; }
  void set_request_deadline(grpc::ClientContext& context) const;

  // Throws ServiceError unless the status is OK.
  void check(const grpc::Status& status) const;
  ServiceError failure(const grpc::Status& status) const;
  // For an answer that breaks the protocol. `what` completes "the server ...".
  ServiceError bad_response(const std::string& what) const;

 private:
  ClientOptions options_;
  std::shared_ptr<grpc::Channel> channel_;
  std::string api_key_;
  v1::InfoService::Stub info_service_;
  v1::VerificationService::Stub verification_;

  std::mutex mutex_;
  std::optional<ServerInfo> info_;
};

}  // namespace pairgate::sdk
