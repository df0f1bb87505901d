#include "runtime/host.hpp"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <chrono>
#include <stdexcept>

#include "runtime/system.hpp"
#include "standard/error_info.pb.h"
#include "standard/health.pb.h"

namespace pairgate::runtime {
namespace {

// For the last responses to leave. An idle client does not acknowledge a shutdown, so with one
// connected gRPC always waits this out.
constexpr std::chrono::milliseconds shutdown_grace{300};
// Below the SDK's interval, or its pings would be taken for abuse.
constexpr int min_ping_interval_ms = 5'000;
// Frees the streams of a caller that has vanished.
constexpr int keepalive_ms = 60'000;
// gRPC receives a whole message, of up to 4 GiB, before it checks the length. Past this much in its
// buffers, it cancels calls instead.
constexpr std::size_t transport_memory_bytes = 512 << 20;

void enable_health_and_reflection() {
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  // Nothing else uses these schemas, so the linker would leave them out.
  grpc::health::v1::HealthCheckRequest::descriptor();
  google::rpc::ErrorInfo::descriptor();
}

void configure_transport(grpc::ServerBuilder& builder, std::size_t max_request_bytes) {
  builder.SetMaxReceiveMessageSize(static_cast<int>(max_request_bytes));
  builder.SetResourceQuota(grpc::ResourceQuota("transport").Resize(transport_memory_bytes));
  // By default a second server may bind the same port, and silently take half the calls.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS,
                             min_ping_interval_ms);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, keepalive_ms);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, keepalive_ms);
  // Points do not compress, and a small compressed request can expand a thousandfold.
  for (const auto algorithm : {GRPC_COMPRESS_DEFLATE, GRPC_COMPRESS_GZIP})
    builder.SetCompressionAlgorithmSupportStatus(algorithm, false);
}

}  // namespace

wire::Address plaintext_address(const wire::Address& address) {
  if (const auto loopback = wire::as_loopback(address)) return *loopback;
  throw std::invalid_argument("--insecure is refused on " + address.host +
                              ", which is not a loopback address such as 127.0.0.1 or [::1]");
}

Host::Host(const wire::Address& address, std::vector<Service> services,
           std::size_t max_request_bytes)
    : address_(address), services_(std::move(services)) {
  const wire::Address numeric = plaintext_address(address);
  check_bindable(numeric);

  enable_health_and_reflection();
  grpc::ServerBuilder builder;
  configure_transport(builder, max_request_bytes);
  int port = 0;
  builder.AddListeningPort(numeric.text(), grpc::InsecureServerCredentials(), &port);
  for (const Service& service : services_) builder.RegisterService(service.implementation.get());

  server_ = builder.BuildAndStart();
  if (!server_) throw std::runtime_error("cannot listen on " + address.text());
  address_.port = static_cast<std::uint16_t>(port);
  for (const Service& service : services_)
    server_->GetHealthCheckService()->SetServingStatus(service.name, true);
}

void Host::report_stopping() { server_->GetHealthCheckService()->Shutdown(); }

Host::~Host() { server_->Shutdown(std::chrono::system_clock::now() + shutdown_grace); }

}  // namespace pairgate::runtime
