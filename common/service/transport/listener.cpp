#include "transport/listener.hpp"

#include <boost/asio/ip/v6_only.hpp>
#include <boost/asio/post.hpp>
#include <cerrno>
#include <chrono>
#include <future>
#include <set>
#include <stdexcept>
#include <system_error>
#include <utility>

namespace pairgate::transport {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;

constexpr int accepts_a_turn = 8;
constexpr std::chrono::milliseconds accept_retry{20};

std::set<tcp::endpoint> endpoints_of(asio::io_context& context, const wire::Address& address) {
  const std::string& host = address.host;
  const std::string ip = host.starts_with('[') ? host.substr(1, host.size() - 2) : host;
  const auto found = tcp::resolver(context).resolve(ip, std::to_string(address.port),
                                                    tcp::resolver::numeric_service);
  return {found.begin(), found.end()};
}

// Any other error is one connection's own.
bool is_shortage(const error_code& error) {
  const int code = error.value();
  return code == EMFILE || code == ENFILE || code == ENOBUFS || code == ENOMEM || code == ENOSPC;
}

}  // namespace

Listener::Listener(NetworkThread& home, const wire::Address& address,
                   std::function<NetworkThread&()> next_thread, std::function<void()> make_room)
    : home_(home),
      next_thread_(std::move(next_thread)),
      thread_(&next_thread_()),
      make_room_(std::move(make_room)),
      port_(address.port) {
  try {
    const std::set<tcp::endpoint> endpoints = endpoints_of(context_, address);
    std::size_t left = endpoints.size();
    for (const tcp::endpoint& endpoint : endpoints) {
      --left;
      try {
        listen(endpoint);
      } catch (const boost::system::system_error& error) {
        // A name may also have addresses that are not this machine's.
        if (error.code() == asio::error::address_in_use || (left == 0 && ports_.empty())) throw;
      }
    }
  } catch (const boost::system::system_error& error) {
    throw std::runtime_error("cannot listen on " + address.text() + ": " + error.code().message());
  }
  for (Port& port : ports_) asio::post(context_, [this, &port] { accept(port); });
}

// Either wildcard means every address of both families, where the machine has both.
void Listener::listen(tcp::endpoint endpoint) {
  tcp::acceptor acceptor(context_);
  if (endpoint.address().is_unspecified()) {
    error_code no_ipv6;
    if (!acceptor.open(tcp::v6(), no_ipv6)) acceptor.set_option(asio::ip::v6_only(false));
    endpoint = {no_ipv6 ? tcp::v4() : tcp::v6(), 0};
  }
  if (!acceptor.is_open()) acceptor.open(endpoint.protocol());
  acceptor.set_option(tcp::acceptor::reuse_address(true));
  acceptor.bind({endpoint.address(), port_});
  acceptor.listen();
  acceptor.non_blocking(true);
  port_ = acceptor.local_endpoint().port();
  ports_.emplace_back(std::move(acceptor));
}

void Listener::accept(Port& port) {
  if (!port.acceptor.is_open()) return;
  const auto again = [this, &port](const error_code& /*ignored*/) {
    home_.admit([this, &port] { accept(port); });
  };
  error_code error;
  for (int i = 0; i < accepts_a_turn && !error; ++i) {
    Socket socket = port.acceptor.accept(thread_->context(), error);
    if (!error) std::exchange(thread_, &next_thread_())->adopt(std::move(socket));
  }
  port.error = is_shortage(error) ? error.value() : 0;
  if (port.error == 0) {
    port.acceptor.async_wait(tcp::acceptor::wait_read, again);
    return;
  }
  make_room_();
  port.retry.expires_after(accept_retry);
  port.retry.async_wait(again);
}

std::optional<std::string> Listener::fault() const {
  for (const Port& port : ports_) {
    if (const int error = port.error; error != 0) return std::generic_category().message(error);
  }
  return std::nullopt;
}

void Listener::close() {
  std::promise<void> closed;
  const std::future<void> done = closed.get_future();
  asio::post(context_, [this, closed = std::move(closed)]() mutable {
    for (Port& port : ports_) port.acceptor.close();
    closed.set_value();
  });
  done.wait();
}

}  // namespace pairgate::transport
