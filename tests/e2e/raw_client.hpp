// Calls without the SDK, for what it would never send.
#pragma once

#include <grpcpp/create_channel.h>
#include <grpcpp/impl/client_unary_call.h>

#include <chrono>
#include <string>
#include <vector>

#include "pairgate/v1/verification.grpc.pb.h"
#include "signed_items.hpp"
#include "wire/error_info.hpp"
#include "wire/profile.hpp"

namespace pairgate::test {

inline std::string as_string(const Bytes& bytes) { return {bytes.begin(), bytes.end()}; }

inline grpc::ByteBuffer as_buffer(const std::string& bytes) {
  const grpc::Slice slice(bytes);
  return {&slice, 1};
}

inline std::string as_string(const grpc::ByteBuffer& buffer) {
  grpc::Slice slice;
  return buffer.DumpToSingleSlice(&slice).ok() ? std::string(slice.begin(), slice.end()) : "";
}

// The encoding of a short string in a low field.
inline std::string string_field(int number, const std::string& value) {
  return std::string{static_cast<char>(number << 3 | 2), static_cast<char>(value.size())} + value;
}

// Fields of a ServerReflectionRequest.
inline constexpr int file_containing_symbol = 4;
inline constexpr int list_services = 7;

// The items must be single signatures.
inline v1::BatchVerifyRequest batch_request(const std::vector<VerifyItem>& items) {
  v1::BatchVerifyRequest request;
  for (const VerifyItem& item : items) {
    v1::VerifyItem& encoded = *request.add_items();
    encoded.set_suite(item.suite);
    encoded.set_public_key(as_string(item.public_key));
    encoded.set_message(as_string(item.message.value_or(Bytes())));
    encoded.set_signature(as_string(item.signature));
  }
  return request;
}

struct Reply {
  grpc::Status status;
  std::string bytes;

  bool refused(grpc::StatusCode code, const std::string& reason) const {
    return status.error_code() == code && wire::error_info(status).reason == reason;
  }

  template <class Message>
  Message as() const {
    Message message;
    if (!status.ok() || !message.ParseFromString(bytes))
      throw std::runtime_error("the call failed: " + status.error_message());
    return message;
  }
};

class RawClient {
 public:
  using Stream = grpc::ClientReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer>;

  // In plaintext, unless there is a profile. Each call then shows the profile's credential.
  explicit RawClient(const ServerProcess& server, const wire::Profile& profile = {})
      : api_key_(profile.api_key) {
    const auto credentials =
        profile.ca.empty()
            ? grpc::InsecureChannelCredentials()
            : grpc::SslCredentials({profile.ca, profile.private_key, profile.certificate});
    grpc::ChannelArguments arguments;
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    // A small, fixed window, so that responses which are not read do back up.
    arguments.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
    channel_ = grpc::CreateCustomChannel(server.address(), credentials, arguments);
  }

  // `method` is a full path, or the name of a method of the verification service.
  Reply call(const std::string& method, const std::string& request,
             std::chrono::milliseconds timeout = std::chrono::minutes(5)) const {
    const std::string path = path_of(method);
    grpc::ClientContext context;
    prepare(context, timeout);
    grpc::ByteBuffer response;
    const grpc::Status status = grpc::internal::BlockingUnaryCall(
        channel_.get(), {path.c_str(), grpc::internal::RpcMethod::NORMAL_RPC}, &context,
        as_buffer(request), &response);
    return {status, as_string(response)};
  }

  std::unique_ptr<Stream> stream(const std::string& method, grpc::ClientContext& context) const {
    const std::string path = path_of(method);
    prepare(context, std::chrono::minutes(5));
    return std::unique_ptr<Stream>(
        grpc::internal::ClientReaderWriterFactory<grpc::ByteBuffer, grpc::ByteBuffer>::Create(
            channel_.get(), {path.c_str(), grpc::internal::RpcMethod::BIDI_STREAMING}, &context));
  }

  bool is_healthy() const {
    // An empty HealthCheckRequest asks about the whole server, and field 1 = 1 is SERVING.
    return call("/grpc.health.v1.Health/Check", "").bytes == "\x08\x01";
  }

 private:
  static std::string path_of(const std::string& method) {
    return method.starts_with('/') ? method : "/pairgate.v1.VerificationService/" + method;
  }

  void prepare(grpc::ClientContext& context, std::chrono::milliseconds timeout) const {
    context.set_deadline(std::chrono::system_clock::now() + timeout);
    if (!api_key_.empty()) context.AddMetadata("authorization", "Bearer " + api_key_);
  }

  std::string api_key_;
  std::shared_ptr<grpc::Channel> channel_;
};

}  // namespace pairgate::test
