#include "transport/connection.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/asio/post.hpp>
#include <chrono>
#include <ctime>
#include <exception>
#include <utility>

#include "base/wipe.hpp"
#include "telemetry/log.hpp"
#include "transport/headers.hpp"

namespace pairgate::transport {
namespace {

using Next = Link::Next;

constexpr std::chrono::microseconds turn_time{500};
constexpr std::size_t read_bytes = 16 << 10;
constexpr int writes_a_flush = 16;
// Frees the calls of a client that has vanished, and keeps a proxy from closing a quiet connection.
constexpr std::chrono::minutes keepalive{1};
// For the last replies to leave.
constexpr std::chrono::seconds leaving_grace{1};
// What OpenSSL and this object hold for an open connection.
constexpr std::size_t link_bytes = 24 << 10;

// By the clock on the wall, a client would pay for the time that others took the CPU.
Clock::duration thread_cpu_time() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

Peer peer_at(const proxy::Endpoint& source) {
  const proxy::Ip address = proxy::unmapped(source.address());
  const std::string host = address.to_string();
  return {
      fmt::format("{}:{}", address.is_v4() ? "ipv4:" + host : "ipv6:[" + host + ']', source.port()),
      proxy::holder_of(address), std::nullopt};
}

}  // namespace

Connection::Connection(NetworkThread& thread, Socket socket)
    : thread_(thread), link_(std::make_unique<Link>(std::move(socket), shared_.tls.get())) {
  Link& link = *link_;
  peer_ = peer_at(link.source());
  holder_ = {peer_.address};
  if (!shared_.proxies.contains(link.source().address())) return;
  is_proxy_ = shared_.options.proxy_header == ProxyHeader::x_forwarded_for;
  holder_.is_known = is_proxy_;
  if (!is_proxy_) link.trust_proxy_header();
}

void Connection::run(Step step) {
  if (!link_) return;
  try {
    (this->*step)();
  } catch (const std::exception& error) {
    log(telemetry::Level::error, "a connection failed", {{"cause", error.what()}});
    close();
  }
}

void Connection::start() {
  const auto on_eviction = [weak = weak_from_this(), &context = thread_.context()] {
    boost::asio::post(context, [weak] {
      if (const auto self = weak.lock()) self->run(&Connection::evict);
    });
  };
  place_ = std::make_unique<Quota::Hold>(*shared_.connections, on_eviction);
  memory_ = std::make_unique<Quota::Hold>(*shared_.traffic, on_eviction);
  place_->set(holder_, unused, 1);
  await_turn(Next::wait_to_read);
}

Peer Connection::peer_of(const Stream& stream) const {
  const auto client =
      is_proxy_ ? proxy::forwarded_for(stream.head.forwarded_for, shared_.proxies) : std::nullopt;
  if (!client) return peer_;
  Peer peer = peer_at({*client, 0});
  peer.certificate = peer_.certificate;
  return peer;
}

void Connection::identify(const std::optional<std::string>& caller) {
  Holder holder{caller.value_or(peer_.address), caller.has_value()};
  if (is_proxy_ || holder == holder_) return;
  holder_ = std::move(holder);
  place_->set(holder_, use_, 1);
}

void Connection::take_turn() {
  has_turn_coming_ = false;
  // A handshake is never throttled: in a flood, a newcomer would be evicted while it rested.
  const bool is_throttled = session_ && !is_proxy_;
  const Clock::duration cpu_before = thread_cpu_time();
  const Clock::time_point end = (last_heard_ = Clock::now()) + turn_time;
  has_pinged_ = false;
  Next next = session_ ? Next::go_on : open();
  for (bool is_first = true; next == Next::go_on && (is_first || Clock::now() < end);
       is_first = false) {
    if (Stream* const stream = session_->next_ready()) {
      serve(*stream);
    } else {
      next = receive();
    }
  }
  has_turn_coming_ = true;  // so that flushing asks for none
  flush();
  if (next == Next::close) close();
  if (!link_) return;

  const bool is_for_work = std::exchange(brought_work_, false) && holder_.is_known;
  const Clock::duration time =
      is_throttled && !is_for_work
          ? thread_.throttle().rest_after(holder_, thread_cpu_time() - cpu_before, Clock::now())
          : Clock::duration();
  if (time > Clock::duration()) {
    rest(time, next);
  } else {
    await_turn(next);
  }
}

Next Connection::open() {
  const Next next = link_->open();
  peer_ = peer_at(link_->source());
  if (next == Next::go_on) {
    peer_.certificate = link_->certificate();
    session_ = std::make_unique<Session>();
  }
  identify(peer_.certificate ? shared_.application.identify(*peer_.certificate) : std::nullopt);
  place_->set(holder_, unused, 1);
  return next;
}

Next Connection::receive() {
  std::array<char, read_bytes> room;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  const auto [next, size] = link_->read(room);
  const bool is_sound = session_->receive({room.data(), size});
  wipe(room.data(), size);
  return is_sound ? next : Next::close;
}

void Connection::serve(Stream& stream) {
  has_served_ = true;
  last_active_ = last_heard_;
  thread_.note_call(last_heard_);
  if (stream.handler) {
    stream.handler->advance();
    return;
  }
  if (stream.status) return;
  if (const std::string_view fault = http_fault(stream.head); !fault.empty()) {
    session_->refuse(stream, fault);
    return;
  }
  stream.handler = shared_.application.serve(*this, stream);
  if (leave_by_) stream.handler->stop();
  stream.handler->advance();
}

void Connection::rest(Clock::duration time, Next next) {
  rest_timer_.expires_after(time);
  rest_timer_.async_wait([this, self = shared_from_this(), holder = holder_,
                          next](const boost::system::error_code& /*cancelled*/) {
    thread_.throttle().wake(holder);
    if (link_) await_turn(next);
  });
}

void Connection::await_turn(Next next) {
  has_turn_coming_ = next == Next::go_on || (session_ && session_->has_ready());
  if (has_turn_coming_) {
    boost::asio::post(thread_.context(),
                      [self = shared_from_this()] { self->run(&Connection::take_turn); });
  } else if (!std::exchange(awaits_socket_, true)) {
    link_->socket().async_wait(
        next == Next::wait_to_write ? Socket::wait_write : Socket::wait_read,
        [this, self = shared_from_this()](const boost::system::error_code& /*the turn finds it*/) {
          awaits_socket_ = false;
          if (std::exchange(has_turn_coming_, true)) return;
          if (session_) {
            run(&Connection::take_turn);
          } else {
            thread_.admit([self] { self->run(&Connection::take_turn); });
          }
        });
  }
}

// One flush serves all the replies that the workers have finished by then.
Session& Connection::session_to_flush() {
  if (!std::exchange(has_flush_coming_, true)) {
    boost::asio::post(thread_.context(), [this, self = shared_from_this()] {
      has_flush_coming_ = false;
      run(&Connection::flush);
    });
  }
  return *session_;
}

void Connection::ask_for_more(Stream& stream) { session_to_flush().ask_for_more(stream); }
void Connection::reset(Stream& stream) { session_to_flush().reset(stream); }
void Connection::touch(Stream& stream) { session_to_flush().touch(stream); }

void Connection::send(Stream& stream, std::string_view message) {
  session_to_flush().send(stream, message);
}

void Connection::finish(Stream& stream, Status status) {
  session_to_flush().finish(stream, std::move(status));
}

void Connection::abort(Stream& stream, Status status) {
  session_to_flush().abort(stream, std::move(status));
}

void Connection::flush() {
  for (int writes = 0; session_ && !awaits_room_; ++writes) {
    if (output_.empty() && !session_->produce(output_)) {
      close();
      return;
    }
    if (output_.empty()) break;
    if (writes == writes_a_flush) {
      session_to_flush();
      break;
    }
    const auto [next, size] = link_->write(output_.view());
    if (next == Next::close) {
      close();
      return;
    }
    output_.drop(size);
    if (next == Next::go_on) continue;
    awaits_room_ = true;
    link_->socket().async_wait(Socket::wait_write, [this, self = shared_from_this()](
                                                       const boost::system::error_code& /*found*/) {
      awaits_room_ = false;
      run(&Connection::flush);
    });
  }
  settle();
  if (!session_) return;
  if (session_->has_ready() && !has_turn_coming_) await_turn(Next::go_on);
  if (session_->is_over() && !leave_by_) leave_by_ = Clock::now() + leaving_grace;
}

// A call that is answered within its turn never troubles the quota.
void Connection::settle() {
  std::size_t bytes = link_->handshake_memory();
  if (session_) {
    while (Stream* const stream = session_->next_moved()) {
      if (stream->handler) stream->handler->settle();
    }
    // Pings and the like do not keep a connection's place.
    const Use use = session_->streams() > 0 ? busy : idle;
    if (has_served_ && (std::exchange(use_, use) != use || last_active_ >= last_heard_))
      place_->set(holder_, use, 1);
    const std::size_t all = link_bytes + session_->memory() + output_.capacity();
    bytes = all - std::min(all, connection_allowance_bytes);
  }
  memory_->set(holder_, connection_buffers, bytes);
}

void Connection::check_time(Clock::time_point now) {
  if (!link_) return;
  if (session_ && session_->reset_answered()) session_to_flush();
  if (leave_by_) {
    // Closing a socket that has unread bytes discards what it has not yet delivered.
    if (now > *leave_by_ || (session_->is_over() && output_.empty() && link_->is_delivered()))
      close();
    return;
  }
  if (!session_ || !session_->has_begun()) {
    if (now - start_ > shared_.options.handshake) close();
    return;
  }
  session_->for_each_stream([&](Stream& stream) {
    if (!stream.handler) return;
    if (!stream.is_reset) last_active_ = now;
    stream.handler->check_time(now);
  });
  if (now - last_heard_ > 2 * keepalive) {
    close();
  } else if (!holder_.is_known && now - last_active_ > shared_.options.idle) {
    stop(now);
  } else if (now - last_heard_ > keepalive && !std::exchange(has_pinged_, true)) {
    session_to_flush().ping();
  }
}

void Connection::stop(Clock::time_point deadline) {
  if (!link_ || leave_by_) return;
  if (!session_) {
    close();
    return;
  }
  leave_by_ = std::max(deadline, Clock::now() + leaving_grace);
  session_to_flush().go_away();
  session_->for_each_stream([](Stream& stream) {
    if (stream.handler) stream.handler->stop();
  });
}

// GOAWAY tells the client which of its calls were never seen.
void Connection::evict() {
  if (session_) {
    session_->go_away();
    flush();
  }
  close();
}

void Connection::close() {
  if (!link_) return;
  session_.reset();
  link_.reset();
  output_ = {};
  place_.reset();
  memory_.reset();
  rest_timer_.cancel();
  thread_.forget(shared_from_this());
}

}  // namespace pairgate::transport
