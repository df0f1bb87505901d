#pragma once

#include <atomic>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <cstdint>
#include <functional>
#include <list>
#include <optional>
#include <string>
#include <utility>

#include "transport/network_thread.hpp"
#include "wire/address.hpp"

namespace pairgate::transport {

// Accepts connections at each of a host's addresses, and keeps trying whatever goes wrong.
class Listener {
 public:
  // It runs on `home`. `make_room` is called when the system has no descriptor or no memory.
  // Throws std::runtime_error, with the system's reason, if no address can be bound.
  Listener(NetworkThread& home, const wire::Address& address,
           std::function<NetworkThread&()> next_thread, std::function<void()> make_room);

  // These three are for any thread but that one.
  std::uint16_t port() const { return port_; }
  std::optional<std::string> fault() const;
  void close();

 private:
  struct Port {
    explicit Port(boost::asio::ip::tcp::acceptor bound)
        : acceptor(std::move(bound)), retry(acceptor.get_executor()) {}

    boost::asio::ip::tcp::acceptor acceptor;
    boost::asio::steady_timer retry;
    std::atomic<int> error = 0;
  };

  void listen(boost::asio::ip::tcp::endpoint endpoint);
  void accept(Port& port);

  NetworkThread& home_;
  boost::asio::io_context& context_ = home_.context();
  std::function<NetworkThread&()> next_thread_;
  NetworkThread* thread_;  // for the next connection
  std::function<void()> make_room_;
  std::uint16_t port_;
  std::list<Port> ports_;
};

}  // namespace pairgate::transport
