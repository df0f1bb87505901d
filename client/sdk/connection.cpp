#include "sdk/connection.hpp"

#include <grpc/support/log.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include <algorithm>
#include <cstdlib>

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

// Longer timeouts, such as milliseconds::max(), would overflow a clock.
constexpr std::chrono::milliseconds longest_timeout = std::chrono::hours(24 * 365);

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

Connection::Connection(const ClientOptions& options)
    : connect_timeout_(checked(options.connect_timeout)),
      request_timeout_(checked(options.request_timeout)),
      retry_timeout_(checked(options.retry_timeout, 0)),
      insecure_(options.insecure),
      endpoint_(resolve_endpoint(options)),
      channel_(open_channel(endpoint_, options)),
      info_service_(channel_),
      verification_(channel_) {
  erase_secret(endpoint_.private_key);
}

ServerInfo Connection::fetch_info() {
  v1::GetServerInfoResponse response;
  check(send_within(connect_timeout_, [&](grpc::ClientContext& context) {
    return info_service_.GetServerInfo(&context, {}, &response);
  }));

  ServerInfo fetched = decode(response);
  if (!is_workable(fetched)) throw bad_response("published limits that no request can meet");
  const std::scoped_lock lock(mutex_);
  info_ = fetched;
  return fetched;
}

ServerInfo Connection::info() {
  if (const std::scoped_lock lock(mutex_); info_) return *info_;
  return fetch_info();
}

void Connection::authorize(grpc::ClientContext& context) const {
  if (endpoint_.api_key.empty()) return;
  std::string value = "Bearer " + endpoint_.api_key;
  const WipeOnExit secret(value);
  context.AddMetadata("authorization", value);
}

void Connection::set_request_deadline(grpc::ClientContext& context) const {
  context.set_deadline(std::chrono::system_clock::now() + request_timeout_);
}

grpc::Status Connection::send(const Attempt& attempt) {
  info();  // so that a server which never answers costs only the connect timeout
  return send_within(request_timeout_, attempt);
}

grpc::Status Connection::send_within(std::chrono::milliseconds timeout,
                                     const Attempt& attempt) const {
  for (Backoff backoff(retry_timeout_);;) {
    grpc::ClientContext context;
    context.set_deadline(std::chrono::system_clock::now() + timeout);
    authorize(context);
    grpc::Status status = attempt(context);
    if (status.ok() || !backoff.wait(wire::error_info(status).retry_after)) return status;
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
  return {code, bare.reason(), explain(bare, endpoint_, insecure_), info.retry_after};
}

ServiceError Connection::bad_response(const std::string& what) const {
  return {ServiceError::Code::internal, "BAD_RESPONSE",
          "the server at " + endpoint_.server + ' ' + what};
}

}  // namespace pairgate::sdk
