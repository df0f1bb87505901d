#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "transport/stream.hpp"

struct nghttp2_session;

namespace pairgate::transport {

// The server's side of HTTP/2 on one connection, through nghttp2: bytes in, streams, and bytes out.
// It has no socket. While bytes move, it calls no handler but to detach it.
class Session {
 public:
  Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  // Both return false if the connection cannot go on.
  bool receive(std::string_view bytes);
  // Adds what there is to send, up to a few TLS records' worth.
  bool produce(Buffer& bytes);

  // Each gives a stream once, and then null. A ready one has something new for its handler.
  Stream* next_ready() { return next(ready_, &Stream::is_ready); }
  Stream* next_moved() { return next(moved_, &Stream::has_moved); }
  bool has_ready() const { return !ready_.empty(); }
  void touch(Stream& stream);
  void for_each_stream(const std::function<void(Stream&)>& action);

  // As Channel has them.
  void ask_for_more(Stream& stream);
  void send(Stream& stream, std::string_view message);
  void finish(Stream& stream, Status status);
  void abort(Stream& stream, Status status);
  void reset(Stream& stream);
  // For a request that is not gRPC.
  void refuse(Stream& stream, std::string_view http_status);

  // Closes the streams that had their status by the last call of this, and whose clients still keep
  // them open. Returns whether there were any.
  bool reset_answered();
  void ping();
  // Takes no more streams. The client sends those that had not been seen again, elsewhere.
  void go_away();

  bool has_begun() const { return has_begun_; }  // the client's preface has come
  bool is_over() const;
  std::size_t streams() const { return streams_.size(); }
  // All but what the streams' buffers hold.
  std::size_t memory() const;

 private:
  struct Callbacks;
  using Ids = std::deque<std::int32_t>;

  Stream* find(std::int32_t id);
  Stream* next(Ids& ids, bool Stream::* flag);
  void make_ready(Stream& stream);
  void respond(Stream& stream);

  std::size_t library_bytes_ = 0;
  std::unordered_map<std::int32_t, Stream> streams_;
  Ids ready_;
  Ids moved_;
  Buffer* produced_ = nullptr;
  bool has_begun_ = false;
  std::unique_ptr<nghttp2_session, void (*)(nghttp2_session*)> session_;
};

}  // namespace pairgate::transport
