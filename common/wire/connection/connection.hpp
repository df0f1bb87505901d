#pragma once

#include <google/protobuf/message.h>
#include <grpcpp/client_context.h>

#include <algorithm>
#include <chrono>
#include <memory>
#include <string>
#include <string_view>

#include "base/text.hpp"
#include "connection/channels.hpp"
#include "pairgate/connection.hpp"
#include "wire/profile.hpp"

namespace pairgate::wire {

// Longer timeouts, such as milliseconds::max(), would overflow a clock.
inline constexpr std::chrono::milliseconds longest_timeout = std::chrono::hours(24 * 365);

// A server's text, made safe for a terminal.
inline std::string shown(std::string_view text) { return ascii_prefix(text, 400); }

// The way to one server or its replicas, and the wording of their failures. Copies share all but
// their deadlines.
class Connection {
 public:
  using Message = google::protobuf::Message;
  using Time = std::chrono::milliseconds;
  using Deadline = std::chrono::steady_clock::time_point;
  // What to do when no server can be connected to. A call that is cut off is sent again either way.
  enum class Outage { fail, retry };

  explicit Connection(const ClientOptions& options);

  // Brings the deadline forward.
  void end_by(Deadline deadline) { deadline_ = std::min(deadline_, deadline); }
  // A new connection to the same server, with no credential.
  Connection anonymous() const;

  // For callers that make their own stubs. Each call's context must pass through authorize().
  // Throws ServiceError if no name has an address.
  Channel channel() const;
  // Adds the API key, if there is one.
  void authorize(grpc::ClientContext& context) const;

  // Without its private key.
  const Profile& endpoint() const;
  bool insecure() const;
  // Neither reaches past the deadline.
  Time request_timeout() const;
  Time retry_timeout() const;
  // Throws ServiceError if it has passed.
  void check_deadline() const;

  // How long to wait before sending a request again after this failure. Zero if it is final.
  Time pause_after(const ServiceError& failure, Outage outage = Outage::fail) const;
  // For callers that make their own stubs: a server has answered, so the next outage is a new one.
  void note_answer() const;

  // Calls the method that takes this request, and again for as long as pause_after() says so. Each
  // attempt has the request timeout, and is counted in `attempts`.
  grpc::Status send(const Message& request, Message& response, Outage outage,
                    int* attempts = nullptr) const;
  // The same for a short call that may be a client's first, within the connect timeout.
  grpc::Status send_first(const Message& request, Message& response) const;

  // Throws ServiceError unless the status is OK.
  void check(const grpc::Status& status) const;
  // A call that the other end cancelled or reset is `unavailable`, like one whose connection broke.
  ServiceError failure(const grpc::Status& status) const;
  // For an answer that breaks the protocol. `what` completes "the server ...".
  ServiceError bad_response(const std::string& what) const;

 private:
  struct Shared;

  Time within_deadline(Time time) const;
  Channel pick() const;
  grpc::Status send_once(Time timeout, const Message& request, Message& response,
                         int* attempts) const;
  grpc::Status send_within(Time timeout, const Message& request, Message& response, Outage outage,
                           int* attempts) const;

  std::shared_ptr<Shared> shared_;
  Deadline deadline_ = Deadline::max();
};

}  // namespace pairgate::wire
