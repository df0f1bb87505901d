#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "telemetry/metrics.hpp"
#include "wire/address.hpp"

namespace pairgate::telemetry {

// Plain HTTP, on a thread of its own: GET /metrics, /healthz and /readyz.
class HttpEndpoint {
 public:
  // /readyz gives 503, with the problems as its lines, unless there are none. Port 0 picks a free
  // one. Throws std::runtime_error if the address cannot be bound.
  HttpEndpoint(const wire::Address& address, const Metrics& metrics,
               std::function<std::vector<std::string>()> problems);
  ~HttpEndpoint();

  // With the port that was bound.
  const wire::Address& address() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pairgate::telemetry
