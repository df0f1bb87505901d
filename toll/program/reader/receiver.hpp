// The UDP socket, and whether it has lost anything.
#pragma once

#include <atomic>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/udp.hpp>
#include <boost/asio/steady_timer.hpp>

#include "reader/reader.hpp"

namespace pairgate::toll::roadside {

namespace asio = boost::asio;

// The one spelling of an IP:PORT, by which the radio's sources and the camera's are compared.
std::optional<std::string> source_named(std::string_view text);

// It runs on the context's one thread. Others may ask it for heard_until().
class Receiver {
 public:
  // Not having looked at the socket for longer than `patience` is an outage.
  Receiver(asio::io_context& context, const std::string& address, Clock clock,
           std::chrono::nanoseconds patience);

  std::string address() const;
  // The reader has been told of all before this time.
  Seconds heard_until() const { return heard_until_; }
  // By the system, for want of room.
  std::uint64_t dropped() const { return dropped_; }

  void start(Reader& reader);
  void catch_up();

 private:
  void listen();
  void tick();
  void receive(int most);
  std::uint32_t drop_counter();

  asio::ip::udp::socket socket_;
  asio::steady_timer timer_;
  Clock clock_;
  std::chrono::nanoseconds patience_;
  Reader* reader_ = nullptr;
  std::chrono::steady_clock::time_point last_look_ = std::chrono::steady_clock::now();
  std::uint32_t last_drops_ = 0;
  std::uint64_t dropped_ = 0;
  std::atomic<Seconds> heard_until_ = clock_();
};

}  // namespace pairgate::toll::roadside
