#include "sdk/connection.hpp"

#include <grpc/support/log.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <optional>

#include "pairgate/v1/info.grpc.pb.h"
#include "sdk/advice.hpp"
#include "sdk/backoff.hpp"
#include "sdk/credentials.hpp"
#include "sdk/endpoint.hpp"
#include "sdk/fields.hpp"
#include "sdk/grpc_log.hpp"
#include "wire/error_info.hpp"

namespace pairgate::sdk {
namespace {

constexpr int keepalive_ms = 10'000;
constexpr int max_reconnect_backoff_ms = 1'000;
constexpr int max_response_bytes = 64 << 20;

constexpr std::chrono::milliseconds reconnect_hint{100};

std::chrono::milliseconds checked(std::chrono::milliseconds timeout, int least = 1) {
  if (timeout.count() < least) throw std::invalid_argument("a timeout must be positive");
  return std::min(timeout, longest_timeout);
}

std::shared_ptr<grpc::ChannelCredentials> tls(const wire::Profile& endpoint) {
  grpc::SslCredentialsOptions options{endpoint.ca, endpoint.private_key, endpoint.certificate};
  const WipeOnExit secret(options.pem_private_key);
  return grpc::SslCredentials(options);
}

std::shared_ptr<grpc::Channel> open_channel(const wire::Profile& endpoint,
                                            const ClientOptions& options) {
  const bool insecure = options.insecure;
  const Target target = target_of(endpoint);
  grpc::ChannelArguments arguments;
  // http_proxy and its like must not send calls elsewhere, least of all in plaintext.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  // Pings tell a frozen server from a busy one.
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, keepalive_ms);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, keepalive_ms);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, max_reconnect_backoff_ms);
  // A new client connects afresh, without inheriting another's back-off.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_ENABLE_CHANNELZ, 0);
  // gRPC itself repeats a call that never reached the server, and keeps every call ready for that.
  if (options.retry_timeout.count() == 0) arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  arguments.SetMaxReceiveMessageSize(max_response_bytes);
  // Nor may a DNS record change how calls are made.
  arguments.SetInt(GRPC_ARG_SERVICE_CONFIG_DISABLE_RESOLUTION, 1);
  if (!insecure && !target.name.empty()) arguments.SetSslTargetNameOverride(target.name);
  return grpc::CreateCustomChannel(
      target.uri, insecure ? grpc::InsecureChannelCredentials() : tls(endpoint), arguments);
}

ServerInfo decode(const v1::GetServerInfoResponse& response) {
  ServerInfo info;
  info.version = shown(response.version());
  info.kernel = shown(response.kernel());
  for (const v1::SuiteInfo& suite : response.suites()) info.suites.push_back(shown(suite.id()));
  const v1::Limits& limits = response.limits();
  info.limits = {limits.max_request_bytes(), limits.max_batch_items(), limits.max_aggregate_keys(),
                 limits.max_shared_message_bytes()};
  info.threads = response.threads();
  info.caller = shown(response.caller());
  for (const std::string& problem : response.problems()) info.problems.push_back(shown(problem));
  return info;
}

// Splitting ends only if a request can hold two signatures.
bool is_workable(const ServerInfo& info) {
  return info.limits.max_batch_items >= 2 && info.limits.max_request_bytes >= 1024 &&
         info.threads >= 1;
}

}  // namespace

void silence_grpc_log() {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes the environment
  if (!std::getenv("GRPC_VERBOSITY")) gpr_set_log_function([](gpr_log_func_args* /*entry*/) {});
}

struct Connection::Link {
  Link(const ClientOptions& given, const wire::Profile& resolved)
      : options{.insecure = given.insecure,
                .connect_timeout = checked(given.connect_timeout),
                .request_timeout = checked(given.request_timeout),
                .retry_timeout = checked(given.retry_timeout, 0)},
        endpoint(resolved),
        channel(open_channel(endpoint, options)) {
    erase_secret(endpoint.private_key);
  }

  ClientOptions options;  // but for what the endpoint has
  wire::Profile endpoint;
  std::shared_ptr<grpc::Channel> channel;
  v1::InfoService::Stub info_service{channel};
  v1::VerificationService::Stub verification{channel};

  std::mutex mutex;
  std::optional<ServerInfo> info;
};

Connection::Connection(const ClientOptions& options)
    : link_(std::make_shared<Link>(options, resolve_endpoint(options))) {}

Connection Connection::until(Deadline deadline) const {
  Connection bounded = *this;
  bounded.deadline_ = std::min(deadline_, deadline);
  return bounded;
}

Connection Connection::anonymous() const {
  wire::Profile bare;
  bare.server = endpoint().server;
  bare.server_name = endpoint().server_name;
  bare.ca = endpoint().ca;
  Connection stranger = *this;
  stranger.link_ = std::make_shared<Link>(link_->options, bare);
  return stranger;
}

std::shared_ptr<grpc::Channel> Connection::channel() const { return link_->channel; }
v1::VerificationService::Stub& Connection::verification() const { return link_->verification; }
const wire::Profile& Connection::endpoint() const { return link_->endpoint; }
bool Connection::insecure() const { return link_->options.insecure; }

Connection::Time Connection::within_deadline(Time time) const {
  if (deadline_ == Deadline::max()) return time;
  const Deadline now = std::chrono::steady_clock::now();
  return deadline_ <= now ? Time() : std::min(time, std::chrono::ceil<Time>(deadline_ - now));
}

Connection::Time Connection::request_timeout() const {
  return within_deadline(link_->options.request_timeout);
}
Connection::Time Connection::retry_timeout() const {
  return within_deadline(link_->options.retry_timeout);
}

void Connection::check_deadline() const {
  if (within_deadline(longest_timeout) == Time())
    throw failure({grpc::DEADLINE_EXCEEDED, "the call's deadline has passed"});
}

ServerInfo Connection::fetch_info() const {
  v1::GetServerInfoResponse response;
  check(send_first([&](grpc::ClientContext& context) {
    return link_->info_service.GetServerInfo(&context, {}, &response);
  }));

  ServerInfo fetched = decode(response);
  if (!is_workable(fetched)) throw bad_response("published limits that no request can meet");
  const std::scoped_lock lock(link_->mutex);
  link_->info = fetched;
  return fetched;
}

ServerInfo Connection::info() const {
  if (const std::scoped_lock lock(link_->mutex); link_->info) return *link_->info;
  return fetch_info();
}

void Connection::authorize(grpc::ClientContext& context) const {
  if (endpoint().api_key.empty()) return;
  std::string value = "Bearer " + endpoint().api_key;
  const WipeOnExit secret(value);
  context.AddMetadata("authorization", value);
}

grpc::Status Connection::send_first(const Attempt& attempt) const {
  return send_within(link_->options.connect_timeout, attempt, Outage::fail);
}

grpc::Status Connection::send(const Attempt& attempt, Outage outage) const {
  info();  // so that a server which never answers costs only the connect timeout
  return send_within(link_->options.request_timeout, attempt, outage);
}

grpc::Status Connection::send_within(Time timeout, const Attempt& attempt, Outage outage) const {
  for (Backoff backoff(link_->options.retry_timeout, deadline_);;) {
    check_deadline();
    grpc::ClientContext context;
    context.set_deadline(std::chrono::system_clock::now() + within_deadline(timeout));
    authorize(context);
    grpc::Status status = attempt(context);
    if (status.ok()) return status;
    const wire::ErrorInfo error = wire::error_info(status);
    const bool is_away = status.error_code() == grpc::UNAVAILABLE &&
                         (error.reason.empty() || error.reason == "SHUTTING_DOWN");
    if (!backoff.wait(is_away && outage == Outage::retry ? reconnect_hint : error.retry_after))
      return status;
  }
}

void Connection::check(const grpc::Status& status) const {
  if (!status.ok()) throw failure(status);
}

ServiceError Connection::failure(const grpc::Status& status) const {
  const auto code = static_cast<ServiceError::Code>(status.error_code());
  const wire::ErrorInfo info = wire::error_info(status);
  const ServiceError bare(code, shown(info.reason), shown(status.error_message()),
                          info.retry_after);
  return {code, bare.reason(), explain(bare, endpoint(), insecure()), info.retry_after};
}

ServiceError Connection::bad_response(const std::string& what) const {
  return {ServiceError::Code::internal, "BAD_RESPONSE",
          "the server at " + endpoint().server + ' ' + what};
}

}  // namespace pairgate::sdk
