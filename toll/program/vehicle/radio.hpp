#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/udp.hpp>
#include <thread>

#include "pairgate/toll/vehicle.hpp"
#include "wire/address.hpp"

namespace pairgate::toll::driver {

// Sends beacons over UDP, from a new port in each interval.
class Radio {
 public:
  // Throws std::invalid_argument if there is no way to that address.
  explicit Radio(const std::string& address) try {
    wire::Address target = wire::parse_address(address);
    if (target.port == 0) throw std::invalid_argument("no reader listens on port 0");
    target = wire::as_loopback(target).value_or(target);
    if (target.host.starts_with('[')) target.host = target.host.substr(1, target.host.size() - 2);
    target_ = *Udp::resolver(context_).resolve(target.host, std::to_string(target.port)).begin();
    // Connecting sends nothing. It shows which of our addresses a reader will see.
    Udp::socket probe = new_socket();
    probe.connect(target_);
    own_address_ = probe.local_endpoint().address();
  } catch (const boost::system::system_error& error) {
    throw std::invalid_argument("the radio cannot send to " + address + ": " +
                                error.code().message());
  }

  // The copies of a datagram are `gap` apart, so that one burst of noise does not take them all.
  void send(const Beacon& beacon, std::chrono::microseconds gap) {
    if (beacon.datagrams.empty()) return;
    if (beacon.interval != interval_) {
      // While the old port is still held, so that the new one differs.
      Udp::socket fresh = new_socket();
      fresh.bind({own_address_, 0});
      socket_ = std::move(fresh);
      interval_ = beacon.interval;
    }
    for (int copy = 0; copy < copies; ++copy) {
      for (const Bytes& datagram : beacon.datagrams) {
        boost::system::error_code failure;
        socket_.send_to(boost::asio::buffer(datagram), target_, 0, failure);
        // A radio that drops out for a moment must not end the trip.
        ++(failure ? unsent_ : sent_);
      }
      std::this_thread::sleep_for(gap);
    }
  }

  // "IP:PORT" of the last beacon that had any datagrams.
  std::string source() const {
    const std::string host = own_address_.to_string();
    return wire::Address{own_address_.is_v6() ? '[' + host + ']' : host,
                         socket_.local_endpoint().port()}
        .text();
  }

  std::uint64_t sent() const { return sent_; }
  std::uint64_t unsent() const { return unsent_; }

 private:
  using Udp = boost::asio::ip::udp;

  // Where 1 datagram in 100 is lost, 1 token in 1,000,000 then goes unheard at a fix.
  static constexpr int copies = 3;

  Udp::socket new_socket() {
    Udp::socket socket(context_, target_.protocol());
    socket.set_option(Udp::socket::broadcast(true));
    return socket;
  }

  boost::asio::io_context context_;
  Udp::endpoint target_;
  boost::asio::ip::address own_address_;
  Udp::socket socket_{context_};
  std::optional<std::chrono::sys_seconds> interval_;
  std::uint64_t sent_ = 0;
  std::uint64_t unsent_ = 0;
};

}  // namespace pairgate::toll::driver
