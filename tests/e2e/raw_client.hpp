// Calls without the SDK, for what it would never send.
#pragma once

#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/grpcpp.h>

#include <chrono>
#include <future>
#include <string>
#include <thread>
#include <vector>

#include "connection/unary_call.hpp"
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

// A stream whose steps block, named as in gRPC's own. One thread may read while another writes.
// NOLINTBEGIN(readability-identifier-naming)
class RawStream {
 public:
  RawStream(const std::shared_ptr<grpc::Channel>& channel, std::string path,
            grpc::ClientContext& context)
      : path_(std::move(path)),
        call_(grpc::GenericStub(channel).PrepareCall(&context, path_, &queue_)) {
    step([&](void* tag) { call_->StartCall(tag); });
  }
  ~RawStream() { queue_.Shutdown(); }

  bool Write(const grpc::ByteBuffer& message) {
    return step([&](void* tag) { call_->Write(message, tag); });
  }
  void WriteLast(const grpc::ByteBuffer& message, grpc::WriteOptions options) {
    step([&](void* tag) { call_->WriteLast(message, options, tag); });
  }
  bool Read(grpc::ByteBuffer* message) {
    return step([&](void* tag) { call_->Read(message, tag); });
  }
  bool WritesDone() {
    return step([&](void* tag) { call_->WritesDone(tag); });
  }
  grpc::Status Finish() {
    grpc::Status status;
    step([&](void* tag) { call_->Finish(&status, tag); });
    return status;
  }

 private:
  using Done = std::promise<bool>;

  static bool step(const std::function<void(void*)>& start) {
    auto done = std::make_unique<Done>();
    std::future<bool> succeeded = done->get_future();
    start(done.release());
    return succeeded.get();
  }

  std::string path_;
  grpc::CompletionQueue queue_;
  std::unique_ptr<grpc::GenericClientAsyncReaderWriter> call_;
  std::jthread completions_{[this] {
    void* tag = nullptr;
    for (bool ok = false; queue_.Next(&tag, &ok);)
      std::unique_ptr<Done>(static_cast<Done*>(tag))->set_value(ok);
  }};
};
// NOLINTEND(readability-identifier-naming)

class RawClient {
 public:
  using Stream = RawStream;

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
    const grpc::Status status =
        wire::unary_call(channel_, context, path, as_buffer(request), response);
    return {status, as_string(response)};
  }

  std::unique_ptr<Stream> stream(const std::string& method, grpc::ClientContext& context) const {
    prepare(context, std::chrono::minutes(5));
    return std::make_unique<Stream>(channel_, path_of(method), context);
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
