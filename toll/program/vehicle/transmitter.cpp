#include "program/vehicle/transmitter.hpp"

#include <thread>

#include "wire/address.hpp"

namespace pairgate::toll::driver {

Transmitter::Transmitter(const std::string& address) try {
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

void Transmitter::send(const Beacon& beacon, std::chrono::microseconds gap) {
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

std::string Transmitter::source() const {
  const std::string host = own_address_.to_string();
  return wire::Address{own_address_.is_v6() ? '[' + host + ']' : host,
                       socket_.local_endpoint().port()}
      .text();
}

Transmitter::Udp::socket Transmitter::new_socket() {
  Udp::socket socket(context_, target_.protocol());
  socket.set_option(Udp::socket::broadcast(true));
  return socket;
}

}  // namespace pairgate::toll::driver
