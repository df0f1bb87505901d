// One request and its reply, within limits of size and time. Only listener.cpp includes it.
#pragma once

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/vector_body.hpp>
#include <optional>

#include "console/http.hpp"
#include "console/layout.hpp"

namespace pairgate::toll::console {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;

inline constexpr std::uint32_t max_header_bytes = 16 << 10;
inline constexpr std::uint32_t max_body_bytes = 32 << 10;
inline constexpr std::chrono::seconds time_to_receive{10};
inline constexpr std::chrono::seconds time_to_send{30};
inline constexpr std::chrono::seconds time_to_part{2};

// With no referrer at all, a browser would also hide the Origin of the console's own forms.
inline constexpr std::string_view constant_headers =
    "Connection: close\r\n"
    "Cache-Control: no-store\r\n"
    "Content-Security-Policy: default-src 'none'; style-src 'self'; img-src 'self'; "
    "form-action 'self'; frame-ancestors 'none'; base-uri 'none'\r\n"
    "Cross-Origin-Opener-Policy: same-origin\r\n"
    "Cross-Origin-Resource-Policy: same-origin\r\n"
    "Referrer-Policy: same-origin\r\n"
    "X-Content-Type-Options: nosniff\r\n";

class Connection : public std::enable_shared_from_this<Connection> {
 public:
  using Serve = std::function<void(const std::shared_ptr<Connection>&)>;

  Connection(tcp::socket accepted, std::optional<asio::ssl::context>& tls)
      : socket_(std::move(accepted)), timer_(socket_.get_executor()) {
    error_code gone;
    peer = socket_.remote_endpoint(gone).address();
    if (tls) secure_.emplace(socket_, *tls);
    parser.header_limit(max_header_bytes);
    parser.body_limit(max_body_bytes);
  }

  // Calls `serve` if a whole request comes in time.
  void receive(Serve serve) {
    serve_ = std::move(serve);
    allow(time_to_receive);
    if (secure_) {
      secure_->async_handshake(asio::ssl::stream_base::server,
                               [self = shared_from_this()](error_code error) {
                                 if (!error) self->read();
                               });
    } else {
      read();
    }
  }

  void send(const Reply& reply) {
    const auto phrase = http::obsolete_reason(http::int_to_status(reply.status));
    output_ = "HTTP/1.1 " + std::to_string(reply.status) + ' ' + std::string(phrase) + "\r\n";
    output_.append(constant_headers);
    const auto add = [&](const char* name, const std::string& value) {
      output_.append(name).append(": ").append(value).append("\r\n");
    };
    add("Content-Type", reply.type);
    add("Content-Length", std::to_string(reply.body.size()));
    for (const auto& [name, value] : reply.headers) add(name, value);
    output_.append("\r\n");
    if (parser.get().method() != http::verb::head) output_.append(reply.body);

    allow(time_to_send);
    const Step sent = [self = shared_from_this()](error_code, std::size_t) { self->part(); };
    secure_ ? asio::async_write(*secure_, asio::buffer(output_), sent)
            : asio::async_write(socket_, asio::buffer(output_), sent);
  }

  void close() {
    error_code ignored;
    ignored = socket_.close(ignored);
  }

  std::string_view header(const char* name) const {
    const auto value = parser.get()[name];
    return {value.data(), value.size()};
  }

  // Its body may hold the password.
  http::request_parser<http::vector_body<char, WipingAllocator<char>>> parser;
  asio::ip::address peer;
  bool is_served = false;  // from the end of its request to the end of its reply

 private:
  using Step = std::function<void(error_code, std::size_t)>;

  void allow(std::chrono::seconds time) {
    timer_.expires_after(time);
    timer_.async_wait([weak = weak_from_this()](error_code cancelled) {
      const auto late = weak.lock();
      if (late && !cancelled) late->close();
    });
  }

  void read() {
    const Step done = [self = shared_from_this()](error_code error, std::size_t) {
      self->take(error);
    };
    secure_ ? http::async_read(*secure_, input_, parser, done)
            : http::async_read(socket_, input_, parser, done);
  }

  void take(error_code error) {
    if (!error) {
      timer_.cancel();
      is_served = true;
      serve_(shared_from_this());
    } else if (error == http::error::body_limit) {
      send(notice_page(413, "Too large", "A form may hold up to 32 KiB."));
    } else if (error == http::error::header_limit) {
      send(notice_page(431, "Too large", "The address and headers may take up to 16 KiB."));
    } else if (parser.got_some() && socket_.is_open()) {
      send(notice_page(400, "Bad request", "The request is not well-formed HTTP."));
    }
  }

  // To close with bytes unread would reset the connection, and could lose the reply.
  void part() {
    is_served = false;
    error_code ignored;
    ignored = socket_.shutdown(tcp::socket::shutdown_send, ignored);
    allow(time_to_part);
    discard();
  }

  void discard() {
    input_.clear();
    const Step again = [self = shared_from_this()](error_code error, std::size_t) {
      if (!error) self->discard();
    };
    socket_.async_read_some(input_.prepare(max_header_bytes), again);
  }

  tcp::socket socket_;
  std::optional<asio::ssl::stream<tcp::socket&>> secure_;
  asio::steady_timer timer_;
  boost::beast::basic_flat_buffer<WipingAllocator<char>> input_{max_header_bytes + max_body_bytes};
  std::string output_;
  Serve serve_;
};

}  // namespace pairgate::toll::console
