#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "pairgate/client.hpp"

namespace pairgate::test {

// A loopback server with small limits, which it enforces, and no cryptography. It calls every item
// a mismatch, with its message as the detail, so that a test can see whose verdict is whose.
// A "signature" to aggregate is a number in its first byte, and 0xff is a malformed one.
class MockServer {
 public:
  static constexpr std::size_t max_items = 10;
  static constexpr std::size_t max_bytes = 2000;
  static constexpr std::chrono::milliseconds retry_hint{50};

  // How it treats each batch after the first `good_batches`.
  enum class Fault {
    none,
    verdict_missing,
    verdict_extra,
    response_extra,  // in a stream
    stream_ends,     // with the status OK
    overloaded,
    busy_twice,     // two refusals with a hint, and then no more
    cancels_twice,  // as a server does that stops
    unavailable,    // with no hint, so only gRPC's own policy sends it again
    silent,
    future_reason,
    no_limits,  // in its information
    no_info,    // it never describes itself
  };

  explicit MockServer(Fault fault = Fault::none, std::size_t good_batches = 0,
                      const std::string& listen = "127.0.0.1:0");
  ~MockServer();

  // As gRPC's health service reports it. It is healthy at first.
  void set_healthy(bool healthy) const;
  // Cuts off its calls.
  void stop() const;

  std::uint16_t port() const;
  ClientOptions options() const;
  // The batches, and lists of signatures, that it has been sent.
  std::size_t requests() const;

 private:
  class Services;
  std::unique_ptr<Services> services_;
};

// An item whose verdict from the mock has the detail `std::to_string(number)`.
VerifyItem numbered_item(std::size_t number, std::size_t padding = 0);

// Verifies so many numbered items, in a stream or else in a batch. Returns whether each got its own
// verdict, in order.
bool verifies_in_order(const Client& client, std::size_t count, bool in_a_stream);

// The ServiceError that the call throws. Throws std::logic_error if there is none.
template <class Call>
ServiceError service_error(Call call) {
  try {
    call();
  } catch (const ServiceError& error) {
    return error;
  }
  throw std::logic_error("the call threw no ServiceError");
}

}  // namespace pairgate::test
