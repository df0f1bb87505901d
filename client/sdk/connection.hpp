#pragma once

#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>

#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "pairgate/client.hpp"
#include "pairgate/v1/info.grpc.pb.h"
#include "pairgate/v1/verification.grpc.pb.h"
#include "wire/profile.hpp"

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
  // Without its private key.
  const wire::Profile& endpoint() const { return endpoint_; }
  bool insecure() const { return insecure_; }
  std::chrono::milliseconds request_timeout() const { return request_timeout_; }
  std::chrono::milliseconds retry_timeout() const { return retry_timeout_; }
  void set_request_deadline(grpc::ClientContext& context) const;

  // Makes a call with a fresh context, and again for as long as it is refused with a hint.
  using Attempt = std::function<grpc::Status(grpc::ClientContext&)>;
  grpc::Status send(const Attempt& attempt);

  // The same, for a stub's method. Throws ServiceError.
  template <class Stub, class Request, class Response>
  Response call(Stub& stub,
                grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Response*),
                const Request& request) {
    Response response;
    check(send([&](grpc::ClientContext& context) {
      return (stub.*method)(&context, request, &response);
    }));
    return response;
  }

  // For a service whose stub is not kept here.
  template <class Stub, class Request, class Response>
  Response call(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Response*),
                const Request& request) {
    Stub stub(channel_);
    return call(stub, method, request);
  }

  // Throws ServiceError unless the status is OK.
  void check(const grpc::Status& status) const;
  ServiceError failure(const grpc::Status& status) const;
  // For an answer that breaks the protocol. `what` completes "the server ...".
  ServiceError bad_response(const std::string& what) const;

 private:
  grpc::Status send_within(std::chrono::milliseconds timeout, const Attempt& attempt) const;

  std::chrono::milliseconds connect_timeout_;
  std::chrono::milliseconds request_timeout_;
  std::chrono::milliseconds retry_timeout_;
  bool insecure_;
  wire::Profile endpoint_;
  std::shared_ptr<grpc::Channel> channel_;
  v1::InfoService::Stub info_service_;
  v1::VerificationService::Stub verification_;

  std::mutex mutex_;
  std::optional<ServerInfo> info_;
};

}  // namespace pairgate::sdk
