#include "transport/session.hpp"

#include <malloc.h>
#include <nghttp2/nghttp2.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <new>
#include <utility>

#include "base/wipe.hpp"
#include "tls/x509.hpp"
#include "transport/headers.hpp"

namespace pairgate::transport {
namespace {

// Well above what one caller may queue by default, so that overload is met by refusals and not by a
// wait in the client.
constexpr std::uint32_t max_streams = 2048;
constexpr std::uint32_t max_header_bytes = 16 << 10;
// How HTTP/2 counts a header, beyond its name and value.
constexpr std::size_t field_overhead_bytes = 32;
constexpr std::uint32_t stream_window_bytes = 1 << 20;
constexpr std::int32_t connection_window_bytes = 16 << 20;
constexpr std::size_t frame_header_bytes = 9;
constexpr std::size_t full_output_bytes = 48 << 10;
// A Stream with its longest head, and its handler.
constexpr std::size_t stream_bytes = 2 << 10;
// nghttp2 would cut off a client whose calls expire by the thousand. The throttle bounds their
// cost.
constexpr std::uint64_t max_resets_a_second = 1'000'000;

std::string_view text_of(const std::uint8_t* bytes, std::size_t size) {
  return {reinterpret_cast<const char*>(bytes), size};
}

// These fail only for want of memory.
void check(int result) {
  if (nghttp2_is_fatal(result) != 0) throw std::bad_alloc();
}

// nghttp2's memory is counted, and wiped, since headers hold API keys.
// NOLINTBEGIN(cppcoreguidelines-no-malloc)
void* counted_calloc(std::size_t count, std::size_t size, void* total) {
  void* const block = std::calloc(count, size);
  *static_cast<std::size_t*>(total) += malloc_usable_size(block);
  return block;
}

void* counted_malloc(std::size_t size, void* total) {
  void* const block = std::malloc(size);
  *static_cast<std::size_t*>(total) += malloc_usable_size(block);
  return block;
}

void counted_free(void* block, void* total) {
  if (!block) return;
  const std::size_t size = malloc_usable_size(block);
  *static_cast<std::size_t*>(total) -= size;
  wipe(block, size);
  std::free(block);
}
// NOLINTEND(cppcoreguidelines-no-malloc)

void* counted_realloc(void* block, std::size_t size, void* total) {
  void* const moved = counted_malloc(size, total);
  if (moved && block) {
    std::memcpy(moved, block, std::min(size, malloc_usable_size(block)));
    counted_free(block, total);
  }
  return moved;
}

}  // namespace

struct Session::Callbacks {
  // No exception may pass through C.
  template <auto Action, class... Arguments>
  static auto guarded(nghttp2_session* /*session*/, Arguments... arguments, void* self)
      -> decltype(Action(std::declval<Session&>(), arguments...)) {
    try {
      return Action(*static_cast<Session*>(self), arguments...);
    } catch (...) {
      return NGHTTP2_ERR_CALLBACK_FAILURE;
    }
  }

  static bool is_request(const nghttp2_frame* frame) {
    return frame->hd.type == NGHTTP2_HEADERS && frame->headers.cat == NGHTTP2_HCAT_REQUEST;
  }

  static bool ends_stream(const nghttp2_frame* frame) {
    return (frame->hd.type == NGHTTP2_HEADERS || frame->hd.type == NGHTTP2_DATA) &&
           (frame->hd.flags & NGHTTP2_FLAG_END_STREAM) != 0;
  }

  static int begin_headers(Session& self, const nghttp2_frame* frame) {
    if (is_request(frame)) self.streams_[frame->hd.stream_id].id = frame->hd.stream_id;
    return 0;
  }

  static int header(Session& self, const nghttp2_frame* frame, const std::uint8_t* name,
                    std::size_t name_size, const std::uint8_t* value, std::size_t value_size,
                    std::uint8_t /*flags*/) {
    Stream* const stream = self.find(frame->hd.stream_id);
    if (!stream) return 0;
    stream->header_bytes += name_size + value_size + field_overhead_bytes;
    if (stream->header_bytes > max_header_bytes) {
      self.reset(*stream);
      return NGHTTP2_ERR_TEMPORAL_CALLBACK_FAILURE;
    }
    if (is_request(frame))
      read_header(text_of(name, name_size), text_of(value, value_size), stream->head);
    return 0;
  }

  static int data(Session& self, std::uint8_t /*flags*/, std::int32_t id, const std::uint8_t* bytes,
                  std::size_t size) {
    // One stream that waits must not hold back the others.
    check(nghttp2_session_consume_connection(self.session_.get(), size));
    Stream* const stream = self.find(id);
    if (!stream || stream->discards_input) return 0;
    stream->input.append(text_of(bytes, size));
    stream->unacknowledged += size;
    self.make_ready(*stream);
    return 0;
  }

  static int frame_received(Session& self, const nghttp2_frame* frame) {
    self.has_begun_ = true;
    Stream* const stream = self.find(frame->hd.stream_id);
    if (!stream) return 0;
    if (ends_stream(frame)) stream->has_input_ended = true;
    if (is_request(frame) || ends_stream(frame)) self.make_ready(*stream);
    if (!is_request(frame)) return 0;
    // Replies take turns, or a large one on a slow link would hold up all that follow it.
    const nghttp2_extpri in_turn{NGHTTP2_EXTPRI_DEFAULT_URGENCY, 1};
    check(nghttp2_session_change_extpri_stream_priority(self.session_.get(), stream->id, &in_turn,
                                                        1));
    return 0;
  }

  static int closed(Session& self, std::int32_t id, std::uint32_t /*error*/) {
    const auto gone = self.streams_.extract(id);
    if (gone && gone.mapped().handler) gone.mapped().handler->detach();
    return 0;
  }

  static ssize_t offer(Session& self, std::int32_t id, std::uint8_t* /*unused*/, std::size_t room,
                       std::uint32_t* flags, nghttp2_data_source* /*source*/) {
    const Stream* const stream = self.find(id);
    if (!stream || stream->is_reset || (stream->output.empty() && !stream->status))
      return NGHTTP2_ERR_DEFERRED;
    *flags |= NGHTTP2_DATA_FLAG_NO_COPY;
    if (stream->status && stream->output.size() <= room) {
      *flags |= NGHTTP2_DATA_FLAG_EOF | NGHTTP2_DATA_FLAG_NO_END_STREAM;
      Fields trailers;
      trailers.add_status(*stream->status);
      check(nghttp2_submit_trailer(self.session_.get(), id, trailers.data(), trailers.size()));
    }
    return static_cast<ssize_t>(std::min(room, stream->output.size()));
  }

  static int write(Session& self, nghttp2_frame* frame, const std::uint8_t* header,
                   std::size_t size, nghttp2_data_source* /*source*/) {
    Stream& stream = self.streams_.at(frame->hd.stream_id);
    self.produced_->append(text_of(header, frame_header_bytes));
    self.produced_->append(stream.output.view().substr(0, size));
    stream.output.drop(size);
    self.touch(stream);
    if (stream.output.empty() && !stream.status) self.make_ready(stream);
    return self.produced_->size() < full_output_bytes ? 0 : NGHTTP2_ERR_PAUSE;
  }

  static void install(nghttp2_session_callbacks* all) {
    using Frame = const nghttp2_frame*;
    using Bytes = const std::uint8_t*;
    using std::int32_t, std::size_t, std::uint32_t, std::uint8_t;
    nghttp2_session_callbacks_set_on_begin_headers_callback(all, guarded<begin_headers, Frame>);
    nghttp2_session_callbacks_set_on_header_callback(
        all, guarded<header, Frame, Bytes, size_t, Bytes, size_t, uint8_t>);
    nghttp2_session_callbacks_set_on_data_chunk_recv_callback(
        all, guarded<data, uint8_t, int32_t, Bytes, size_t>);
    nghttp2_session_callbacks_set_on_frame_recv_callback(all, guarded<frame_received, Frame>);
    nghttp2_session_callbacks_set_on_stream_close_callback(all, guarded<closed, int32_t, uint32_t>);
    nghttp2_session_callbacks_set_send_data_callback(
        all, guarded<write, nghttp2_frame*, Bytes, size_t, nghttp2_data_source*>);
  }

  static nghttp2_data_provider provider() {
    return {{},
            guarded<offer, std::int32_t, std::uint8_t*, std::size_t, std::uint32_t*,
                    nghttp2_data_source*>};
  }
};

Session::Session() : session_(nullptr, nghttp2_session_del) {
  nghttp2_session_callbacks* callbacks = nullptr;
  check(nghttp2_session_callbacks_new(&callbacks));
  const auto kept_callbacks = tls::owned(callbacks, nghttp2_session_callbacks_del);
  Callbacks::install(callbacks);

  nghttp2_option* options = nullptr;
  check(nghttp2_option_new(&options));
  const auto kept_options = tls::owned(options, nghttp2_option_del);
  nghttp2_option_set_no_auto_window_update(options, 1);
  nghttp2_option_set_no_closed_streams(options, 1);
  nghttp2_option_set_stream_reset_rate_limit(options, max_resets_a_second, max_resets_a_second);

  nghttp2_mem memory{&library_bytes_, counted_malloc, counted_free, counted_calloc,
                     counted_realloc};
  nghttp2_session* made = nullptr;
  check(nghttp2_session_server_new3(&made, callbacks, this, options, &memory));
  session_.reset(made);

  const auto settings = std::to_array<nghttp2_settings_entry>(
      {{NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS, max_streams},
       {NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE, stream_window_bytes},
       {NGHTTP2_SETTINGS_MAX_HEADER_LIST_SIZE, max_header_bytes},
       {NGHTTP2_SETTINGS_NO_RFC7540_PRIORITIES, 1}});
  check(nghttp2_submit_settings(made, 0, settings.data(), settings.size()));
  check(nghttp2_session_set_local_window_size(made, 0, 0, connection_window_bytes));
}

Session::~Session() {
  for (auto& [id, stream] : streams_) {
    if (stream.handler) stream.handler->detach();
  }
}

bool Session::receive(std::string_view bytes) {
  return nghttp2_session_mem_recv(session_.get(),
                                  reinterpret_cast<const std::uint8_t*>(bytes.data()),
                                  bytes.size()) >= 0;
}

bool Session::produce(Buffer& bytes) {
  produced_ = &bytes;
  while (bytes.size() < full_output_bytes) {
    const std::uint8_t* frame = nullptr;
    const ssize_t size = nghttp2_session_mem_send(session_.get(), &frame);
    if (size <= 0) return size == 0;
    bytes.append(text_of(frame, static_cast<std::size_t>(size)));
  }
  return true;
}

Stream* Session::find(std::int32_t id) {
  const auto found = streams_.find(id);
  return found == streams_.end() ? nullptr : &found->second;
}

Stream* Session::next(Ids& ids, bool Stream::* flag) {
  while (!ids.empty()) {
    Stream* const stream = find(ids.front());
    ids.pop_front();
    if (!stream) continue;
    stream->*flag = false;
    return stream;
  }
  return nullptr;
}

void Session::touch(Stream& stream) {
  if (!std::exchange(stream.has_moved, true)) moved_.push_back(stream.id);
}

void Session::make_ready(Stream& stream) {
  if (!std::exchange(stream.is_ready, true)) ready_.push_back(stream.id);
  touch(stream);
}

void Session::for_each_stream(const std::function<void(Stream&)>& action) {
  for (auto& [id, stream] : streams_) action(stream);
}

void Session::ask_for_more(Stream& stream) {
  if (stream.unacknowledged == 0) return;
  check(nghttp2_session_consume_stream(session_.get(), stream.id,
                                       std::exchange(stream.unacknowledged, 0)));
}

// A call that fails before any message has one block of headers, with the status in it.
void Session::respond(Stream& stream) {
  touch(stream);
  if (std::exchange(stream.has_responded, true)) {
    check(nghttp2_session_resume_data(session_.get(), stream.id));
    return;
  }
  Fields fields;
  fields.add_response();
  if (stream.status) fields.add_status(*stream.status);
  const nghttp2_data_provider provider = Callbacks::provider();
  check(nghttp2_submit_response(session_.get(), stream.id, fields.data(), fields.size(),
                                stream.status ? nullptr : &provider));
}

void Session::send(Stream& stream, std::string_view message) {
  if (stream.status) return;
  const std::size_t size = stream.output.size() + prefix_bytes + message.size();
  stream.output.append(prefix_for(message.size()), size);
  stream.output.append(message, size);
  respond(stream);
}

void Session::finish(Stream& stream, Status status) {
  if (stream.status) return;
  stream.discards_input = true;
  stream.input = {};
  stream.status = std::move(status);
  respond(stream);
}

void Session::abort(Stream& stream, Status status) {
  if (stream.output.empty() && !stream.status) {
    finish(stream, std::move(status));
  } else {
    reset(stream);
  }
}

// gRPC's clients report this code as RESOURCE_EXHAUSTED.
void Session::reset(Stream& stream) {
  if (std::exchange(stream.is_reset, true)) return;
  stream.discards_input = true;
  stream.input = {};
  stream.output = {};
  stream.status.emplace();
  check(nghttp2_submit_rst_stream(session_.get(), 0, stream.id, NGHTTP2_ENHANCE_YOUR_CALM));
}

void Session::refuse(Stream& stream, std::string_view http_status) {
  stream.discards_input = true;
  stream.input = {};
  stream.status.emplace();
  Fields fields;
  fields.add_http_status(http_status);
  check(nghttp2_submit_response(session_.get(), stream.id, fields.data(), fields.size(), nullptr));
}

// Not at once, since some clients discard a status that a reset follows closely.
bool Session::reset_answered() {
  bool has_reset = false;
  for (auto& [id, stream] : streams_) {
    if (stream.is_reset || nghttp2_session_get_stream_local_close(session_.get(), id) != 1 ||
        !std::exchange(stream.was_answered, true))
      continue;
    has_reset = stream.is_reset = true;
    check(nghttp2_submit_rst_stream(session_.get(), 0, id, NGHTTP2_NO_ERROR));
  }
  return has_reset;
}

void Session::ping() { check(nghttp2_submit_ping(session_.get(), 0, nullptr)); }

void Session::go_away() {
  check(nghttp2_submit_goaway(session_.get(), 0,
                              nghttp2_session_get_last_proc_stream_id(session_.get()),
                              NGHTTP2_NO_ERROR, nullptr, 0));
}

bool Session::is_over() const {
  return nghttp2_session_want_read(session_.get()) == 0 &&
         nghttp2_session_want_write(session_.get()) == 0;
}

std::size_t Session::memory() const { return library_bytes_ + streams_.size() * stream_bytes; }

}  // namespace pairgate::transport
