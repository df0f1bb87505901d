#include "connection/channels.hpp"

#include <grpcpp/create_channel.h>

#include <algorithm>
#include <thread>

#include "connection/credentials.hpp"
#include "connection/endpoint.hpp"

namespace pairgate::wire {
namespace {

constexpr int keepalive_ms = 10'000;
constexpr int first_reconnect_backoff_ms = 200;
constexpr int max_reconnect_backoff_ms = 1'000;
constexpr int max_message_bytes = 64 << 20;

constexpr std::chrono::seconds lookup_interval{10};
constexpr std::chrono::seconds lookup_interval_in_outage{1};
// How long the slowest name or replica may keep a new client from using the others.
constexpr std::chrono::seconds straggler_wait{2};
constexpr std::chrono::milliseconds reconnect_wait{50};

// gRPC does not tell when it has repeated a call, so two methods are left to the SDK's own loops: a
// wallet must know whether a request may have been charged before, and a stream keeps its batches.
constexpr const char* healthy_replicas_config = R"({
  "loadBalancingConfig": [{"round_robin": {}}],
  "healthCheckConfig": {"serviceName": "pairgate.Replica"},
  "methodConfig": [
    {"name": [{}],
     "retryPolicy": {"maxAttempts": 3, "initialBackoff": "0.02s", "maxBackoff": "0.2s",
                     "backoffMultiplier": 4, "retryableStatusCodes": ["UNAVAILABLE"]}},
    {"name": [{"service": "pairgate.v1.TokenService", "method": "IssueTokens"},
              {"service": "pairgate.v1.VerificationService", "method": "VerifyStream"}]}]})";
constexpr const char* any_replica_config = R"({"loadBalancingConfig": [{"round_robin": {}}]})";

std::shared_ptr<grpc::ChannelCredentials> tls(const Profile& endpoint) {
  grpc::SslCredentialsOptions options{endpoint.ca, endpoint.private_key, endpoint.certificate};
  const WipeOnExit secret(options.pem_private_key);
  return grpc::SslCredentials(options);
}

grpc::ChannelArguments arguments_for(const Profile& endpoint, const ClientOptions& options) {
  grpc::ChannelArguments arguments;
  // http_proxy and its like must not send calls elsewhere, least of all in plaintext.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  // Pings tell a frozen server from a busy one.
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, keepalive_ms);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, keepalive_ms);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, first_reconnect_backoff_ms);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, max_reconnect_backoff_ms);
  // A new client connects afresh, without inheriting another's back-off.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_ENABLE_CHANNELZ, 0);
  // gRPC itself repeats a call that never reached the server, and keeps every call ready for that.
  if (options.retry_timeout.count() == 0) arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  arguments.SetInt(GRPC_ARG_PER_RPC_RETRY_BUFFER_SIZE, max_message_bytes);
  arguments.SetMaxReceiveMessageSize(max_message_bytes);

  // gRPC is given only IP addresses, so it is told the name apart.
  const Address first = parse_addresses(endpoint.server).front();
  if (options.insecure || certificate_name(endpoint) == first.host)
    arguments.SetString(GRPC_ARG_DEFAULT_AUTHORITY, first.text());
  if (!options.insecure) {
    const std::string name = certificate_name(endpoint);
    arguments.SetSslTargetNameOverride(name.starts_with('[') ? name.substr(1, name.size() - 2)
                                                             : name);
  }
  return arguments;
}

bool is_in(const Channel& channel, grpc_connectivity_state state) {
  return channel && channel->GetState(false) == state;
}

bool becomes_ready(grpc::Channel& channel, Channels::Clock::time_point limit) {
  while (true) {
    const grpc_connectivity_state state = channel.GetState(true);
    if (state == GRPC_CHANNEL_READY) return true;
    const auto left = limit - Channels::Clock::now();
    if (state == GRPC_CHANNEL_TRANSIENT_FAILURE || left.count() <= 0) return false;
    channel.WaitForStateChange(state, std::chrono::system_clock::now() + left);
  }
}

// gRPC takes a step in connecting only while a thread waits in it, or else once in five seconds,
// and calls on a failed channel do not wait. Without this, a server's return goes unnoticed for 10
// to 35.
void let_reconnect(grpc::Channel& channel, Channels::Clock::time_point limit) {
  if (channel.GetState(false) != GRPC_CHANNEL_TRANSIENT_FAILURE) return;
  const auto wait =
      std::min<Channels::Clock::duration>(reconnect_wait, limit - Channels::Clock::now());
  channel.WaitForStateChange(GRPC_CHANNEL_TRANSIENT_FAILURE,
                             std::chrono::system_clock::now() + wait);
}

}  // namespace

Channels::Channels(const Profile& endpoint, const ClientOptions& options, Lookup lookup)
    : credentials_(options.insecure ? grpc::InsecureChannelCredentials() : tls(endpoint)),
      arguments_(arguments_for(endpoint, options)),
      resolver_(parse_addresses(endpoint.server), std::move(lookup)) {}

Channel Channels::open(bool only_healthy) const {
  grpc::ChannelArguments arguments = arguments_;
  if (addresses_.size() > 1)
    arguments.SetServiceConfigJSON(only_healthy ? healthy_replicas_config : any_replica_config);
  return grpc::CreateCustomChannel(target_of(addresses_), credentials_, arguments);
}

bool Channels::update() {
  const Clock::time_point now = Clock::now();
  if (now < update_time_ + lookup_interval_in_outage && !resolver_.is_looking()) return true;
  update_time_ = now;
  lookups_due_ = std::min(lookups_due_, now + straggler_wait);

  const bool is_well = is_in(healthy_ ? healthy_ : any_, GRPC_CHANNEL_READY);
  std::set<std::string> found =
      resolver_.addresses(is_well ? lookup_interval : lookup_interval_in_outage);
  if (addresses_.empty() && resolver_.is_looking() && (found.empty() || now < lookups_due_))
    return false;
  if (found == addresses_) return true;

  // Calls in flight keep the old channels until they end.
  addresses_ = std::move(found);
  healthy_ = addresses_.size() > 1 ? open(true) : nullptr;
  any_ = nullptr;
  health_due_ = now + straggler_wait;
  return true;
}

Channel Channels::pick(Clock::time_point limit) {
  std::unique_lock lock(mutex_);
  while (!update() && Clock::now() < limit) {
    lock.unlock();
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    lock.lock();
  }
  if (addresses_.empty()) return nullptr;

  if (Channel healthy = healthy_) {
    const Clock::time_point due = std::min(limit, health_due_);
    lock.unlock();
    const bool is_ready = becomes_ready(*healthy, due);
    lock.lock();
    if (is_ready) {
      any_ = nullptr;
      return healthy;
    }
  }
  if (!any_) any_ = open(false);
  Channel any = any_;
  lock.unlock();
  let_reconnect(*any, limit);
  return any;
}

bool Channels::is_unreachable() {
  const std::scoped_lock lock(mutex_);
  return addresses_.empty() ||
         (is_in(any_, GRPC_CHANNEL_TRANSIENT_FAILURE) && !is_in(healthy_, GRPC_CHANNEL_READY));
}

bool Channels::has_healthy_replica() {
  const std::scoped_lock lock(mutex_);
  return is_in(healthy_, GRPC_CHANNEL_READY);
}

}  // namespace pairgate::wire
