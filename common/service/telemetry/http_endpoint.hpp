#pragma once

#include <functional>
#include <string>
#include <vector>

#include "http/server.hpp"
#include "telemetry/metrics.hpp"

namespace pairgate::telemetry {

// Plain HTTP, on a thread of its own: GET /metrics, /healthz and /readyz.
class HttpEndpoint {
 public:
  // /readyz gives 503, with the problems as its lines, unless there are none. Port 0 picks a free
  // one. Throws std::runtime_error if the address cannot be bound.
  HttpEndpoint(const wire::Address& address, const Metrics& metrics,
               std::function<std::vector<std::string>()> problems);

  // With the port that was bound.
  const wire::Address& address() const { return server_.address(); }

 private:
  http::Server server_;
};

}  // namespace pairgate::telemetry
