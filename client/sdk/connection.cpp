#include "sdk/connection.hpp"

#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include <algorithm>

#include "wire/address.hpp"
#include "wire/error_info.hpp"
#include "wire/text.hpp"

namespace pairgate::sdk {
namespace {

constexpr int keepalive_ms = 10'000;
constexpr int max_reconnect_backoff_ms = 1'000;
constexpr int max_response_bytes = 64 << 20;
constexpr std::size_t max_text_bytes = 400;

// Longer timeouts, such as milliseconds::max(), would overflow a clock.
constexpr std::chrono::milliseconds longest_timeout = std::chrono::hours(24 * 365);

ClientOptions with_checked_timeouts(ClientOptions options) {
  for (auto* timeout : {&options.connect_timeout, &options.request_timeout}) {
    if (timeout->count() <= 0) throw std::invalid_argument("a timeout must be positive");
    *timeout = std::min(*timeout, longest_timeout);
  }
  return options;
}

std::string plaintext_target(const ClientOptions& options) {
  const wire::Address address = wire::parse_address(options.server);
  if (address.port == 0) throw std::invalid_argument("no server listens on port 0");
  if (!options.insecure) {
    throw std::invalid_argument(
        "this release has no TLS, so it connects only with the insecure option, to a loopback "
        "address");
  }
  const auto loopback = wire::as_loopback(address);
  if (!loopback) {
    throw std::invalid_argument("an insecure connection is refused, as " + address.host +
                                " is not a loopback address such as 127.0.0.1 or [::1]");
  }
  return (loopback->host.starts_with('[') ? "ipv6:" : "ipv4:") + loopback->text();
}

std::shared_ptr<grpc::Channel> open_channel(const ClientOptions& options) {
  const std::string target = plaintext_target(options);
  grpc::ChannelArguments arguments;
  // http_proxy and its like must not take plaintext off this machine.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  // Pings tell a frozen server from a busy one.
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, keepalive_ms);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, keepalive_ms);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, max_reconnect_backoff_ms);
  // A new client connects afresh, without inheriting another's back-off.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetMaxReceiveMessageSize(max_response_bytes);
  return grpc::CreateCustomChannel(target, grpc::InsecureChannelCredentials(), arguments);
}

std::string shown(const std::string& text) { return wire::printable(text, max_text_bytes); }

ServerInfo decode(const v1::GetServerInfoResponse& response) {
  ServerInfo info;
  info.version = shown(response.version());
  info.kernel = shown(response.kernel());
  for (const v1::SuiteInfo& suite : response.suites()) info.suites.push_back(shown(suite.id()));
  const v1::Limits& limits = response.limits();
  info.limits = {limits.max_request_bytes(), limits.max_batch_items(), limits.max_aggregate_keys(),
                 limits.max_shared_message_bytes()};
  info.threads = response.threads();
  return info;
}

// Splitting ends only if a request can hold two signatures.
bool is_workable(const ServerInfo& info) {
  return info.limits.max_batch_items >= 2 && info.limits.max_request_bytes >= 1024 &&
         info.threads >= 1;
}

const char* what_happened(grpc::StatusCode code) {
  switch (code) {
    case grpc::UNAVAILABLE:
      return "cannot be reached";
    case grpc::DEADLINE_EXCEEDED:
      return "did not answer in time";
    case grpc::UNIMPLEMENTED:
      return "does not offer this call (is it pairgated?)";
    case grpc::CANCELLED:
    case grpc::INTERNAL:
    case grpc::UNKNOWN:
      return "failed the call";
    default:
      return "refused the call";
  }
}

}  // namespace

Connection::Connection(const ClientOptions& options)
    : options_(with_checked_timeouts(options)),
      channel_(open_channel(options)),
      info_service_(channel_),
      verification_(channel_) {}

ServerInfo Connection::fetch_info() {
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + options_.connect_timeout);
  v1::GetServerInfoResponse response;
  check(info_service_.GetServerInfo(&context, {}, &response));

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
  if (!api_key_.empty()) context.AddMetadata("authorization", "Bearer " + api_key_);
}

void Connection::set_request_deadline(grpc::ClientContext& context) const {
  context.set_deadline(std::chrono::system_clock::now() + options_.request_timeout);
}

void Connection::check(const grpc::Status& status) const {
  if (!status.ok()) throw failure(status);
}

ServiceError Connection::failure(const grpc::Status& status) const {
  std::string message = "the server at " + options_.server + ' ';
  message += what_happened(status.error_code());
  if (!status.error_message().empty()) message += ": " + shown(status.error_message());
  return {static_cast<ServiceError::Code>(status.error_code()),
          shown(wire::error_info(status).reason), message};
}

ServiceError Connection::bad_response(const std::string& what) const {
  return {ServiceError::Code::internal, "BAD_RESPONSE",
          "the server at " + options_.server + ' ' + what};
}

}  // namespace pairgate::sdk
