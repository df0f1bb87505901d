#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "service/dispatcher.hpp"
#include "service/method.hpp"
#include "tls/certificates.hpp"
#include "wire/address.hpp"

namespace pairgate::service {

// The name in health checks for "this process can take calls", by which clients balance.
inline constexpr const char* replica_health = "pairgate.Replica";

// A running gRPC server, with health and reflection beside the services that it is given. Every
// call goes through the dispatcher, whose limits it keeps.
class Host {
 public:
  // With no certificates it serves plaintext, and throws std::invalid_argument unless the address
  // is a loopback address. Throws std::runtime_error if it cannot be bound. Port 0 picks a free
  // one.
  Host(const wire::Address& address, const tls::Certificates* certificates, Dispatcher& dispatcher,
       std::vector<Service> services, std::size_t max_request_bytes);
  // Ends the calls that remain, and waits for them. Drain the dispatcher first.
  ~Host();

  // What health checks answer for a service, or for "", the whole server. Each starts as not
  // serving, unless it needs nothing.
  void report_serving(const std::string& service, bool serving);
  // Sets them all to not serving.
  void report_stopping();

  // With the port that was bound.
  const wire::Address& address() const { return address_; }
  // Why it cannot accept connections, while it cannot.
  std::optional<std::string> accept_fault() const;

 private:
  struct State;
  wire::Address address_;
  std::unique_ptr<State> state_;
};

}  // namespace pairgate::service
