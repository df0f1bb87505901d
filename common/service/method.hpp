// A server's table of RPCs: one row for each, which says all that the runtime must know of it.
#pragma once

#include <functional>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "callers/claim.hpp"
#include "service/job.hpp"
#include "telemetry/audit_log.hpp"

namespace pairgate::service {

// In place of an operation.
inline constexpr std::string_view any_known_caller = "(any known caller)";
// Strangers too. The request's caller then has no name and no grants.
inline constexpr std::string_view anyone = "(anyone)";

enum class Audit {
  unaudited,    // but for a denied call, which always is
  each_use,     // on record before the response leaves
  each_change,  // durably on record before it is tried, and then with its outcome
};

// A call that stays open for news. A response that it has not yet sent may be replaced by the next.
class Watcher {
 public:
  virtual ~Watcher() = default;
  virtual void update(std::string response) = 0;
};

struct Request;

struct Method {
  // For a small request both run on a network thread, so they must neither compute nor wait. The
  // first decodes a request, and checks its limits. The second gives the encoded response, and is
  // for Queue::at_once.
  using MakeJob = std::function<std::unique_ptr<Job>(const Request&)>;
  using Answer = std::function<std::string(const Request&)>;

  std::string name;
  // What the caller must be granted. The handler checks it on each key that it is given.
  std::string_view operation;
  Queue queue;
  Audit audit;
  std::variant<MakeJob, Answer> handler;
  std::string_view role{};   // of the processes that offer it, or empty for all
  bool streaming = false;    // any number of requests, each with its response
  bool watched = false;      // after its answer, the call stays open for Request::watcher
  bool uses_records = true;  // the keys or callers in memory, which must then be fresh
};

// A request whose caller is granted the method's operation on some key.
struct Request {
  const Method& method;
  std::string_view bytes;  // valid only while it is decoded
  std::shared_ptr<const callers::Caller> caller;
  std::string_view peer;
  std::string_view address;  // the peer's, as limits count it
  std::weak_ptr<Watcher> watcher;
  callers::Claim claim;    // for asking again after a wait
  std::uint32_t rate = 0;  // the caller's items a second, or 0 for no limit
  // If there is a rate, adds to the caller's debt for work that a job finds only as it runs.
  std::function<void(std::size_t items)> charge_more{};
  // The dispatcher refuses a job unless this agrees with its row.
  mutable bool is_audited = false;

  // With the method and who called it.
  telemetry::AuditEvent audit_event() const;
};

struct Service {
  // For health checks to say that it serves.
  enum class Needs { everything, database, nothing };

  std::string name;  // in full
  std::vector<Method> methods;
  Needs needs = Needs::everything;
};

struct RpcTable {
  // The .proto files of the server's package, all of them. See pairgate_proto_files() in CMake.
  std::vector<std::string> proto_files;
  std::size_t max_request_bytes = 0;
  std::vector<Service> services;
};

// The rows that a process with these roles offers. Throws std::logic_error, naming the RPC, unless
// each RPC in the files has exactly one row, each row has an RPC, and each says who may call it.
std::vector<Service> offered_services(RpcTable table, const std::set<std::string>& roles = {});

}  // namespace pairgate::service
