#include "connection/connection.hpp"

#include <grpcpp/impl/codegen/proto_utils.h>

#include <algorithm>
#include <atomic>

#include "connection/advice.hpp"
#include "connection/backoff.hpp"
#include "connection/credentials.hpp"
#include "connection/endpoint.hpp"
#include "connection/unary_call.hpp"
#include "wire/error_info.hpp"

namespace pairgate::wire {
namespace {

constexpr std::chrono::milliseconds reconnect_hint{100};
// Time for a proxy to find another replica, and for gRPC to try each address again.
constexpr std::chrono::seconds reconnect_grace{3};
// A proxy that changes replicas may close a new client's first connection. So does a server that
// refuses its certificate, which is why this is short.
constexpr std::chrono::seconds first_connection_grace{1};

grpc::Status no_address() { return {grpc::UNAVAILABLE, "no address was found for that name"}; }

std::chrono::milliseconds checked(std::chrono::milliseconds timeout, int least = 1) {
  if (timeout.count() < least) throw std::invalid_argument("a timeout must be positive");
  return std::min(timeout, longest_timeout);
}

}  // namespace

struct Connection::Shared {
  Shared(const ClientOptions& given, const Profile& resolved)
      : options{.insecure = given.insecure,
                .connect_timeout = checked(given.connect_timeout),
                .request_timeout = checked(given.request_timeout),
                .retry_timeout = checked(given.retry_timeout, 0)},
        endpoint(resolved),
        channels(endpoint, options) {
    erase_secret(endpoint.private_key);
  }

  ClientOptions options;  // but for what the endpoint has
  Profile endpoint;
  Channels channels;
  // When failing to connect becomes final: from the start, until a server answers or closes a
  // connection; and then a little after the next failure.
  std::atomic<Deadline> grace_end = Deadline::min();
};

Connection::Connection(const ClientOptions& options)
    : shared_(std::make_shared<Shared>(options, resolve_endpoint(options))) {}

Connection Connection::anonymous() const {
  Profile bare;
  bare.server = endpoint().server;
  bare.server_name = endpoint().server_name;
  bare.ca = endpoint().ca;
  Connection stranger = *this;
  stranger.shared_ = std::make_shared<Shared>(shared_->options, bare);
  return stranger;
}

Channel Connection::pick() const {
  return shared_->channels.pick(std::chrono::steady_clock::now() +
                                within_deadline(shared_->options.connect_timeout));
}

Channel Connection::channel() const {
  if (Channel picked = pick()) return picked;
  throw failure(no_address());
}

const Profile& Connection::endpoint() const { return shared_->endpoint; }
bool Connection::insecure() const { return shared_->options.insecure; }

Connection::Time Connection::within_deadline(Time time) const {
  if (deadline_ == Deadline::max()) return time;
  const Deadline now = std::chrono::steady_clock::now();
  return deadline_ <= now ? Time() : std::min(time, std::chrono::ceil<Time>(deadline_ - now));
}

Connection::Time Connection::request_timeout() const {
  return within_deadline(shared_->options.request_timeout);
}
Connection::Time Connection::retry_timeout() const {
  return within_deadline(shared_->options.retry_timeout);
}

void Connection::check_deadline() const {
  if (within_deadline(longest_timeout) == Time())
    throw failure({grpc::DEADLINE_EXCEEDED, "the call's deadline has passed"});
}

void Connection::authorize(grpc::ClientContext& context) const {
  if (endpoint().api_key.empty()) return;
  std::string value = "Bearer " + endpoint().api_key;
  const WipeOnExit secret(value);
  context.AddMetadata("authorization", value);
}

grpc::Status Connection::send_first(const Message& request, Message& response) const {
  const Time timeout = shared_->options.connect_timeout;
  for (Backoff backoff(shared_->options.retry_timeout, deadline_);;) {
    grpc::Status status = send_within(timeout, request, response, Outage::fail, nullptr);
    // Pings take longer than this timeout to rule out a replica that has frozen.
    const bool can_go_elsewhere =
        status.error_code() == grpc::DEADLINE_EXCEEDED && shared_->channels.has_healthy_replica();
    if (!can_go_elsewhere || !backoff.wait(reconnect_hint)) return status;
  }
}

grpc::Status Connection::send(const Message& request, Message& response, Outage outage,
                              int* attempts) const {
  return send_within(shared_->options.request_timeout, request, response, outage, attempts);
}

Connection::Time Connection::pause_after(const ServiceError& failure, Outage outage) const {
  const bool is_away = failure.code() == ServiceError::Code::unavailable &&
                       (failure.reason().empty() || failure.reason() == "SHUTTING_DOWN");
  if (!is_away) return failure.retry_after();
  if (outage == Outage::retry || !shared_->channels.is_unreachable()) return reconnect_hint;

  const Deadline now = std::chrono::steady_clock::now();
  Deadline unset = Deadline::max();
  shared_->grace_end.compare_exchange_strong(unset, now + reconnect_grace);
  return now < shared_->grace_end.load() ? reconnect_hint : Time();
}

void Connection::note_answer() const { shared_->grace_end = Deadline::max(); }

grpc::Status Connection::send_once(Time timeout, const Message& request, Message& response,
                                   int* attempts) const {
  using Codec = grpc::SerializationTraits<Message>;
  const google::protobuf::MethodDescriptor& method = method_taking(request);
  if (method.output_type() != response.GetDescriptor())
    throw std::logic_error(std::string(method.name()) + " does not give " +
                           std::string(response.GetTypeName()));
  grpc::ByteBuffer sent;
  bool is_owned = false;
  if (grpc::Status status = Codec::Serialize(request, &sent, &is_owned); !status.ok())
    return status;

  check_deadline();
  const Channel picked = pick();
  check_deadline();
  if (!picked) return no_address();
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + within_deadline(timeout));
  authorize(context);
  if (attempts != nullptr) ++*attempts;
  grpc::ByteBuffer received;
  const grpc::Status status = unary_call(picked, context, path_of(method), sent, received);
  return status.ok() ? Codec::Deserialize(&received, &response) : status;
}

grpc::Status Connection::send_within(Time timeout, const Message& request, Message& response,
                                     Outage outage, int* attempts) const {
  for (Backoff backoff(shared_->options.retry_timeout, deadline_);;) {
    grpc::Status status = send_once(timeout, request, response, attempts);
    if (status.ok()) {
      note_answer();
      return status;
    }
    const ServiceError error = failure(status);
    if (!error.reason().empty()) note_answer();
    if (was_closed_while_connecting(status.error_message())) {
      Deadline never_answered = Deadline::min();
      shared_->grace_end.compare_exchange_strong(
          never_answered, std::chrono::steady_clock::now() + first_connection_grace);
    }
    if (!backoff.wait(pause_after(error, outage))) return status;
  }
}

void Connection::check(const grpc::Status& status) const {
  if (!status.ok()) throw failure(status);
}

ServiceError Connection::failure(const grpc::Status& status) const {
  const auto code = static_cast<ServiceError::Code>(status.error_code());
  const ErrorInfo info = error_info(status);
  ServiceError bare(code, shown(info.reason), shown(status.error_message()), info.retry_after);
  if (was_cut_off(bare)) {
    bare = {ServiceError::Code::unavailable, "",
            "the call was cut off (" + std::string(bare.what()) + ')'};
  }
  return {bare.code(), bare.reason(), explain(bare, endpoint(), insecure()), bare.retry_after()};
}

ServiceError Connection::bad_response(const std::string& what) const {
  return {ServiceError::Code::internal, "BAD_RESPONSE",
          "the server at " + endpoint().server + ' ' + what};
}

}  // namespace pairgate::wire
