#include "transport/link.hpp"

#include <linux/sockios.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <sys/ioctl.h>

#include <array>
#include <atomic>
#include <chrono>
#include <utility>

#include "proxy/proxy.hpp"
#include "telemetry/log.hpp"
#include "telemetry/sparing_log.hpp"
#include "tls/x509.hpp"

namespace pairgate::transport {
namespace {

namespace asio = boost::asio;
using Next = Link::Next;

// The kernel would otherwise take megabytes for each client that reads nothing.
constexpr int max_unsent_bytes = 128 << 10;
constexpr std::size_t max_hello_bytes = 16 << 10;
constexpr int max_records_a_step = 64;
constexpr std::size_t usual_handshake_bytes = 16 << 10;
// OpenSSL allocates for all that a hello or a certificate announces, and a third more.
constexpr std::size_t unfinished_message_bytes = 192 << 10;

Link::Progress after_plain(std::size_t bytes, const boost::system::error_code& error, Next wait) {
  if (error == asio::error::would_block) return {wait};
  return {error ? Next::close : Next::go_on, bytes};
}

// OpenSSL reads on by itself past records that hold no data, such as updates of the key, so a
// client that sent those without end would keep the thread. It also keeps a hello of any size.
void limit_input(int is_sent, int /*version*/, int type, const void* bytes, std::size_t size,
                 SSL* tls, void* records) {
  if (is_sent != 0) return;
  const bool is_hello =
      type == SSL3_RT_HANDSHAKE && *static_cast<const std::uint8_t*>(bytes) == SSL3_MT_CLIENT_HELLO;
  if ((is_hello && size > max_hello_bytes) ||
      (type == SSL3_RT_HEADER && ++*static_cast<int*>(records) == max_records_a_step))
    shutdown(SSL_get_fd(tls), SHUT_RDWR);
}

// Once an hour, since anyone can cause it.
void warn_of_unlisted_proxy(const proxy::Ip& address) {
  using Time = std::chrono::steady_clock::time_point;
  static std::atomic<Time> next_warning = Time::min();
  const Time now = std::chrono::steady_clock::now();
  Time due = next_warning;
  if (now < due || !next_warning.compare_exchange_strong(due, now + std::chrono::hours(1))) return;
  log(telemetry::Level::warning,
      "a PROXY header was ignored: if this address is your own proxy, name it with "
      "--trusted-proxy, or else its clients share the limits of one address",
      {{"address", proxy::unmapped(address).to_string()}});
}

// A client that only connects and leaves, as a balancer's check does, is not worth a line.
void report_failed_handshake(const SSL& tls) {
  static telemetry::SparingLog failures("a TLS handshake failed");
  const unsigned long error = ERR_peek_error();
  if (error == 0) return;
  const char* reason = ERR_reason_error_string(error);
  if (!reason || ERR_GET_REASON(error) == SSL_R_UNEXPECTED_EOF_WHILE_READING) return;
  if (const long verdict = SSL_get_verify_result(&tls); verdict != X509_V_OK)
    reason = X509_verify_cert_error_string(verdict);
  failures.write(telemetry::Level::warning, reason);
}

}  // namespace

Link::Link(Socket socket, TlsContext* tls)
    : socket_(std::move(socket)),
      source_(socket_.remote_endpoint()),
      context_(tls),
      tls_(nullptr, SSL_free) {
  socket_.non_blocking(true);
  socket_.set_option(asio::ip::tcp::no_delay(true));
  setsockopt(socket_.native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &max_unsent_bytes,
             sizeof max_unsent_bytes);
}

// It peeks, since what follows the header is for TLS to read.
Next Link::read_proxy_header() {
  using State = proxy::Header::State;
  std::array<char, proxy::max_header_bytes> room{};
  boost::system::error_code error;
  const std::size_t size = socket_.receive(asio::buffer(room), Socket::message_peek, error);
  if (error) return after_plain(0, error, Next::wait_to_read).next;

  const std::size_t taken = first_bytes_.size();
  const proxy::Header header = proxy::parse_header(first_bytes_ + std::string(room.data(), size));
  if (header.state == State::malformed) return Next::close;
  awaits_header_ = header.state == State::incomplete;
  // HTTP/2's preface begins as a header does, and TLS does not.
  if (header.state == State::absent) return context_ && taken > 0 ? Next::close : Next::go_on;

  const std::size_t wanted = awaits_header_ ? size : header.size - taken;
  if (socket_.receive(asio::buffer(room, wanted), 0, error) != wanted) return Next::close;
  if (awaits_header_) {
    first_bytes_.append(room.data(), size);
    return Next::wait_to_read;
  }
  std::string().swap(first_bytes_);
  if (trusts_header_) {
    source_ = header.source.value_or(source_);
  } else {
    warn_of_unlisted_proxy(source_.address());
  }
  return Next::go_on;
}

Next Link::open() {
  if (awaits_header_) {
    if (const Next next = read_proxy_header(); next != Next::go_on) return next;
  }
  if (!context_) return Next::go_on;
  if (!tls_) {
    tls_.reset(SSL_new(context_->current().get()));
    tls::require(tls_ && SSL_set_fd(tls_.get(), socket_.native_handle()) == 1);
    SSL_set_msg_callback(tls_.get(), limit_input);
    SSL_set_msg_callback_arg(tls_.get(), &records_in_step_);
  }
  ERR_clear_error();
  const int result = SSL_accept(tls_.get());
  report_failed_handshake(*tls_);
  return after_tls(result).next;
}

Link::Progress Link::after_tls(int result) {
  records_in_step_ = 0;
  if (result > 0) return {Next::go_on, static_cast<std::size_t>(result)};
  const int error = SSL_get_error(tls_.get(), result);
  if (error == SSL_ERROR_WANT_READ) return {Next::wait_to_read};
  if (error == SSL_ERROR_WANT_WRITE) return {Next::wait_to_write};
  ERR_clear_error();
  return {Next::close};
}

std::optional<tls::Digest> Link::certificate() const {
  X509* const shown = tls_ ? SSL_get1_peer_certificate(tls_.get()) : nullptr;
  if (!shown) return std::nullopt;
  return tls::digest_of(tls::Certificate(shown, X509_free));
}

Link::Progress Link::read(std::span<char> room) {
  if (!tls_) {
    if (const std::size_t size = first_bytes_.copy(room.data(), room.size()); size > 0) {
      first_bytes_.erase(0, size);
      return {Next::go_on, size};
    }
    boost::system::error_code error;
    const std::size_t size = socket_.read_some(asio::buffer(room.data(), room.size()), error);
    return after_plain(size, error, Next::wait_to_read);
  }
  ERR_clear_error();
  return after_tls(SSL_read(tls_.get(), room.data(), static_cast<int>(room.size())));
}

Link::Progress Link::write(std::string_view bytes) {
  if (tls_) {
    ERR_clear_error();
    return after_tls(SSL_write(tls_.get(), bytes.data(), static_cast<int>(bytes.size())));
  }
  boost::system::error_code error;
  const std::size_t size = socket_.write_some(asio::buffer(bytes.data(), bytes.size()), error);
  return after_plain(size, error, Next::wait_to_write);
}

std::size_t Link::handshake_memory() const {
  if (!tls_ || SSL_is_init_finished(tls_.get()) == 1 || SSL_in_before(tls_.get()) == 1) return 0;
  const OSSL_HANDSHAKE_STATE state = SSL_get_state(tls_.get());
  return state == TLS_ST_SR_CLNT_HELLO || state == TLS_ST_SR_CERT ? unfinished_message_bytes
                                                                  : usual_handshake_bytes;
}

bool Link::is_delivered() {
  int unacknowledged = 0;
  return ioctl(socket_.native_handle(), SIOCOUTQ, &unacknowledged) != 0 || unacknowledged == 0;
}

}  // namespace pairgate::transport
