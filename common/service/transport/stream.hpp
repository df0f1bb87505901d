// What the transport and whoever serves its calls know of each other. All of it is for the
// connection's own thread, unless it says otherwise.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "tls/certificates.hpp"
#include "transport/framing.hpp"
#include "transport/quota.hpp"

namespace pairgate::transport {

using Clock = std::chrono::steady_clock;

// The request's headers that matter.
struct Head {
  std::string method;
  std::string path;
  std::string content_type;
  std::string timeout;
  std::optional<tls::Digest> api_key;  // its SHA-256, if it is well formed
  bool has_authorization = false;
  std::string forwarded_for;
};

struct Status {
  int code = 0;
  std::string message{};
  std::string details{};  // an encoded google.rpc.Status
};

// Serves one stream.
class Handler {
 public:
  virtual ~Handler() = default;

  // Something has come, or all that was sent has left.
  virtual void advance() = 0;
  // After bytes have moved, and the socket has taken what it can.
  virtual void settle() = 0;
  // A few times a second.
  virtual void check_time(Clock::time_point now) = 0;
  // The server is stopping, and the call must end.
  virtual void stop() = 0;
  // The stream is gone. It must not be used from here on.
  virtual void detach() = 0;
};

// One call on the wire.
struct Stream {
  std::int32_t id = 0;
  Head head;
  MessageReader input;
  bool has_input_ended = false;
  bool discards_input = false;
  Buffer output;  // that flow control or the socket holds back
  std::shared_ptr<Handler> handler;

  // The rest is the session's.
  std::size_t header_bytes = 0;
  std::size_t unacknowledged = 0;
  std::optional<Status> status;
  bool has_responded = false;
  bool was_answered = false;
  bool is_reset = false;
  bool is_ready = false;
  bool has_moved = false;
};

struct Peer {
  std::string text;     // as "ipv4:10.0.0.7:41822"
  std::string address;  // as limits count it
  std::optional<tls::Digest> certificate;
};

// The kinds of hold on the quota of traffic.
enum Traffic : std::uint8_t { open_call, unfinished_request, unread_reply, connection_buffers };

// Runs an action on a connection's thread. It may be called from any.
using Post = std::function<void(std::function<void()>)>;

// A connection, as a handler sees it. It outlasts its streams.
class Channel {
 public:
  virtual ~Channel() = default;

  virtual Peer peer_of(const Stream& stream) const = 0;
  // The server stays whole for as long as a copy of this pointer lasts.
  virtual std::shared_ptr<const Post> post() const = 0;
  virtual Quota& traffic() = 0;

  // Whom the connection counts against from now on; with no name, its address.
  virtual void identify(const std::optional<std::string>& caller) = 0;
  // This turn has brought work, so a known caller is not throttled for it.
  virtual void note_work() = 0;

  // Lets the client send more. Until then, flow control holds it back.
  virtual void ask_for_more(Stream& stream) = 0;
  virtual void send(Stream& stream, std::string_view message) = 0;
  // After what has been sent.
  virtual void finish(Stream& stream, Status status) = 0;
  // At once. If that cuts a reply short, the stream is reset, and the client gets no status.
  virtual void abort(Stream& stream, Status status) = 0;
  // At once, and with no status.
  virtual void reset(Stream& stream) = 0;
  // Has Handler::settle() called soon.
  virtual void touch(Stream& stream) = 0;
};

}  // namespace pairgate::transport
