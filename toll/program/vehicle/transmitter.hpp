#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/udp.hpp>

#include "pairgate/toll/vehicle.hpp"

namespace pairgate::toll::driver {

// Sends beacons over UDP, from a new port in each interval.
class Transmitter {
 public:
  // Throws std::invalid_argument if there is no way to that address.
  explicit Transmitter(const std::string& address);

  // The copies of a datagram are `gap` apart, so that one burst of noise does not take them all.
  void send(const Beacon& beacon, std::chrono::microseconds gap);

  // "IP:PORT" of the last beacon that had any datagrams.
  std::string source() const;

  std::uint64_t sent() const { return sent_; }
  std::uint64_t unsent() const { return unsent_; }

 private:
  using Udp = boost::asio::ip::udp;

  // Where 1 datagram in 100 is lost, 1 token in 1,000,000 then goes unheard at a fix.
  static constexpr int copies = 3;

  Udp::socket new_socket();

  boost::asio::io_context context_;
  Udp::endpoint target_;
  boost::asio::ip::address own_address_;
  Udp::socket socket_{context_};
  std::optional<std::chrono::sys_seconds> interval_;
  std::uint64_t sent_ = 0;
  std::uint64_t unsent_ = 0;
};

}  // namespace pairgate::toll::driver
