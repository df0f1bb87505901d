#include "program/reader/receiver.hpp"

#include <linux/sock_diag.h>

#include "wire/address.hpp"

namespace pairgate::toll::roadside {
namespace {

using Endpoint = asio::ip::udp::endpoint;

constexpr int buffer_bytes = 4 << 20;
constexpr int most_buffered = 1 << 15;
constexpr int most_at_once = 256;

// Throws std::invalid_argument. No name is looked up.
Endpoint endpoint_at(std::string_view text) {
  const wire::Address given = wire::parse_address(text);
  std::string host = wire::as_loopback(given).value_or(given).host;
  if (host.starts_with('[')) host = host.substr(1, host.size() - 2);
  boost::system::error_code error;
  const asio::ip::address address = asio::ip::make_address(host, error);
  if (error) throw std::invalid_argument('"' + host + "\" is not an IP address");
  return {address, given.port};
}

std::string text_of(const Endpoint& endpoint) {
  const std::string port = ':' + std::to_string(endpoint.port());
  if (endpoint.address().is_v4()) return endpoint.address().to_string() + port;
  const asio::ip::address_v6 address(endpoint.address().to_v6().to_bytes());  // with no scope
  if (address.is_v4_mapped())
    return asio::ip::make_address_v4(asio::ip::v4_mapped, address).to_string() + port;
  return '[' + address.to_string() + ']' + port;
}

}  // namespace

std::optional<std::string> source_named(std::string_view text) try {
  return text_of(endpoint_at(text));
} catch (const std::invalid_argument&) {
  return std::nullopt;
}

Receiver::Receiver(asio::io_context& context, const std::string& address, Clock clock,
                   std::chrono::nanoseconds patience)
    : socket_(context), timer_(context), clock_(std::move(clock)), patience_(patience) {
  const Endpoint endpoint = endpoint_at(address);
  try {
    socket_.open(endpoint.protocol());
    socket_.set_option(asio::socket_base::receive_buffer_size(buffer_bytes));
    socket_.non_blocking(true);
    socket_.bind(endpoint);
  } catch (const boost::system::system_error& error) {
    throw std::invalid_argument("cannot listen on " + address + ": " + error.code().message());
  }
}

std::string Receiver::address() const { return text_of(socket_.local_endpoint()); }

void Receiver::start(Reader& reader) {
  reader_ = &reader;
  listen();
  tick();
}

void Receiver::catch_up() {
  const Seconds time = clock_();
  receive(most_buffered);
  const auto now = std::chrono::steady_clock::now();
  const std::uint32_t drops = drop_counter();
  if (drops != last_drops_ || now - last_look_ > patience_) reader_->miss(heard_until_, clock_());
  dropped_ += drops - std::exchange(last_drops_, drops);
  last_look_ = now;
  heard_until_ = time;
}

void Receiver::listen() {
  socket_.async_wait(asio::socket_base::wait_read, [this](const boost::system::error_code& error) {
    if (error) return;
    receive(most_at_once);
    listen();
  });
}

void Receiver::tick() {
  catch_up();
  timer_.expires_after(std::chrono::milliseconds(100));
  timer_.async_wait([this](const boost::system::error_code& error) {
    if (!error) tick();
  });
}

void Receiver::receive(int most) {
  // A byte longer than any broadcast, so that what is cut short is junk.
  std::array<std::uint8_t, max_broadcast_bytes + 1> datagram{};
  Endpoint sender;
  for (boost::system::error_code error; most > 0; --most) {
    const std::size_t size = socket_.receive_from(asio::buffer(datagram), sender, 0, error);
    if (error == asio::error::would_block) return;
    if (!error) reader_->hear({datagram.data(), size}, text_of(sender));
  }
}

std::uint32_t Receiver::drop_counter() {
  std::array<std::uint32_t, SK_MEMINFO_VARS> info{};
  socklen_t size = sizeof info;
  getsockopt(socket_.native_handle(), SOL_SOCKET, SO_MEMINFO, info.data(), &size);
  return info[SK_MEMINFO_DROPS];
}

}  // namespace pairgate::toll::roadside
