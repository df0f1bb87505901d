// How a service describes its calls to the runtime.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "callers/claim.hpp"
#include "service/job.hpp"
#include "telemetry/audit_log.hpp"

namespace pairgate::service {

// A call that stays open for news. A response that it has not yet sent may be replaced by the next.
class Watcher {
 public:
  virtual ~Watcher() = default;
  virtual void update(std::string response) = 0;
};

// A request whose caller is granted the method's operation on some key.
struct Request {
  std::string_view bytes;  // valid only while it is decoded
  std::shared_ptr<const callers::Caller> caller;
  std::string_view operation;
  std::string_view method;
  std::string_view peer;
  std::weak_ptr<Watcher> watcher;
  callers::Claim claim;  // for asking again after a wait

  // With the method and who called it.
  telemetry::AuditEvent audit_event() const {
    return {.method = std::string(method),
            .outcome = {},
            .caller = caller->name,
            .credential = claim.credential_id(),
            .peer = std::string(peer)};
  }
};

// Both functions run on a gRPC thread, so they must neither compute nor wait. Set one of them.
struct Method {
  std::string name;
  // What the caller must be granted. The method itself checks it on each key that it is given.
  std::string_view operation;
  // Decodes a request, and checks its limits.
  std::function<std::unique_ptr<Job>(const Request&)> make_job{};
  // Gives the encoded response at once, however full the queues are.
  std::function<std::string(const Request&)> answer{};
  bool streaming = false;     // any number of requests, each with its response
  bool watched = false;       // after its answer, the call stays open for Request::watcher
  bool holds_secret = false;  // so the request's and the response's buffers are wiped
  bool uses_records = true;   // the keys or callers in memory, which must then be fresh
};

// In place of an operation.
inline constexpr std::string_view any_known_caller = "(any known caller)";
// Strangers too. The request's caller then has no name and no grants.
inline constexpr std::string_view anyone = "(anyone)";

struct Service {
  std::string name;  // in full
  std::vector<Method> methods;
};

}  // namespace pairgate::service
