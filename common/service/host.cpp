#include "service/host.hpp"

#include <grpcpp/resource_quota.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <chrono>
#include <future>
#include <stdexcept>
#include <thread>

#include "service/call.hpp"
#include "service/health.hpp"
#include "service/reflection.hpp"
#include "service/system.hpp"
#include "service/tls_credentials.hpp"

namespace pairgate::service {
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
// A network thread keeps up with several workers even when they serve only single calls.
constexpr std::size_t workers_per_network_thread = 4;
// Asked for ahead on each thread, so that the calls of one read need not wait in gRPC.
constexpr int calls_awaited = 32;
// Bounds the calls that gRPC holds before the dispatcher sees them. It is well above what one
// caller may queue by default, so that overload is met by refusals and not by a wait in the client.
constexpr int max_calls_per_connection = 2048;
constexpr int handshake_timeout_ms = 10'000;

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
  builder.AddChannelArgument(GRPC_ARG_SERVER_HANDSHAKE_TIMEOUT_MS, handshake_timeout_ms);
  builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS, max_calls_per_connection);
  builder.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);
  // Points do not compress, and a small compressed request can expand a thousandfold.
  for (const auto algorithm : {GRPC_COMPRESS_DEFLATE, GRPC_COMPRESS_GZIP})
    builder.SetCompressionAlgorithmSupportStatus(algorithm, false);
}

wire::Address address_to_bind(const wire::Address& address, bool has_tls) {
  if (const auto loopback = wire::as_loopback(address)) return *loopback;
  if (has_tls) return address;
  throw std::invalid_argument("plaintext is served on a loopback address only");
}

// With the callback API, gRPC 1.51 can leave the first call after an idle second waiting for 100
// ms.
void poll(grpc::ServerCompletionQueue& queue) {
  void* tag = nullptr;
  for (bool ok = false; queue.Next(&tag, &ok);) Call::deliver(tag, ok);
}

}  // namespace

struct Host::State {
  explicit State(Dispatcher& dispatcher) : router{dispatcher} {}

  Health health;
  std::shared_ptr<grpc::ServerCredentials> credentials;
  Router router;
  std::vector<std::unique_ptr<grpc::ServerCompletionQueue>> queues;
  std::unique_ptr<grpc::Server> server;
  std::future<void> calls_ended;
  std::vector<std::jthread> threads;
};

Host::Host(const wire::Address& address, const tls::Certificates* certificates,
           Dispatcher& dispatcher, std::vector<Service> services, std::size_t max_request_bytes)
    : address_(address), state_(std::make_unique<State>(dispatcher)) {
  const wire::Address target = address_to_bind(address, certificates != nullptr);
  check_bindable(target);

  grpc::ServerBuilder builder;
  configure_transport(builder, max_request_bytes);
  State& state = *state_;
  state.credentials =
      certificates ? tls_credentials(*certificates) : grpc::InsecureServerCredentials();
  int port = 0;
  builder.AddListeningPort(target.text(), state.credentials, &port);
  report_serving("", false);
  report_serving(replica_health, false);
  for (const Service& service : services)
    report_serving(service.name, service.needs == Service::Needs::nothing);
  services.push_back(state.health.service());
  services.push_back(reflection_service(services));
  for (const Service& service : services) {
    for (const Method& method : service.methods)
      state.router.routes.emplace('/' + service.name + '/' + method.name, Router::Route{method});
  }
  builder.RegisterAsyncGenericService(&state.router.source);
  for (std::size_t i = 0; i < dispatcher.threads(); i += workers_per_network_thread)
    state.queues.push_back(builder.AddCompletionQueue());

  state.server = builder.BuildAndStart();
  if (!state.server) throw std::runtime_error("cannot listen on " + address.text());
  address_.port = static_cast<std::uint16_t>(port);

  // The promise is broken, which ends the wait, when the last call lets go of it.
  const auto presence = std::make_shared<std::promise<void>>();
  state.calls_ended = presence->get_future();
  for (const auto& queue : state.queues) {
    for (int i = 0; i < calls_awaited; ++i)
      std::make_shared<Call>(state.router, *queue, presence)->await();
    state.threads.emplace_back(poll, std::ref(*queue));
  }
}

void Host::report_serving(const std::string& service, bool serving) {
  state_->health.set(service, serving);
}

void Host::report_stopping() { state_->health.set_none_serving(); }

Host::~Host() {
  state_->server->Shutdown(std::chrono::system_clock::now() + shutdown_grace);
  state_->calls_ended.wait();
  for (const auto& queue : state_->queues) queue->Shutdown();
}

}  // namespace pairgate::service
