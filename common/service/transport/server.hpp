#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "telemetry/metrics.hpp"
#include "tls/certificates.hpp"
#include "transport/options.hpp"
#include "transport/stream.hpp"
#include "wire/address.hpp"

namespace pairgate::transport {

// Both are called on the network threads, and must not wait.
struct Application {
  std::function<std::shared_ptr<Handler>(Channel&, Stream&)> serve;
  // The name of the caller who has this certificate, if one has.
  std::function<std::optional<std::string>(const tls::Digest&)> identify;
};

// Listens, and speaks gRPC's protocol on threads of its own. gRPC's own server holds whatever a
// client sends before any code can refuse it, and gives up accepting when descriptors run out.
class Server {
 public:
  // With no certificates it serves plaintext. Throws std::runtime_error if it cannot be bound.
  Server(const wire::Address& address, const tls::Certificates* certificates, Options options,
         std::size_t threads, Application application, telemetry::Metrics& metrics);
  // Ends the calls that remain, lets the last replies leave, and waits for the handlers.
  ~Server();

  // The last replies otherwise have a second.
  void allow_replies_until(Clock::time_point deadline);

  std::uint16_t port() const;
  // Why the latest attempt to accept a connection failed, if it did.
  std::optional<std::string> accept_fault() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pairgate::transport
