#include "transport/server.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <list>
#include <utility>

#include "telemetry/log.hpp"
#include "transport/listener.hpp"
#include "transport/network_thread.hpp"

namespace pairgate::transport {
namespace {

// For databases, logs, the metrics port, and connections that are being closed.
constexpr std::size_t spare_descriptors = 256;
// Enough to leave the rest of the server some descriptors too.
constexpr std::size_t connections_shed = 32;

// The usual soft limit of 1,024 is only there for select(), which nothing here calls.
std::size_t descriptors_for(std::size_t connections) {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const rlim_t wanted = std::min<rlim_t>(limit.rlim_max, connections + spare_descriptors);
  const rlimit raised{wanted, limit.rlim_max};
  if (wanted > limit.rlim_cur && setrlimit(RLIMIT_NOFILE, &raised) == 0) return wanted;
  return limit.rlim_cur;
}

Quota::Capacity connection_capacity(const Options& options) {
  const std::size_t descriptors = descriptors_for(options.connections);
  const std::size_t all =
      std::min(options.connections, descriptors - std::min(spare_descriptors, descriptors / 2));
  if (all < options.connections) {
    log(telemetry::Level::warning, "the limit on open files allows fewer connections than are set",
        {{"connections", std::to_string(all)}});
  }
  const std::size_t address = options.connections_per_address;
  return {all, all, address != 0 ? address : (all + 1) / 2};
}

std::shared_ptr<Quota> make_quota(Quota::Capacity capacity, telemetry::Metrics& metrics,
                                  const char* resource, const char* gauge, const char* help) {
  const auto count = metrics.counter("pairgate_evictions_total",
                                     "Connections and calls that were ended to make room.",
                                     {{"resource", resource}});
  auto quota = std::make_shared<Quota>(capacity, [count] { count(1); });
  for (const bool known : {true, false}) {
    metrics.gauge(gauge, help, [quota, known] { return static_cast<double>(quota->held(known)); },
                  {{"holder", known ? "callers" : "strangers"}});
  }
  return quota;
}

}  // namespace

struct Server::State {
  explicit State(Shared all) : shared(std::move(all)) {}

  Shared shared;
  Clock::time_point deadline;
  std::list<NetworkThread> threads;
  std::unique_ptr<Listener> listener;
};

Server::Server(const wire::Address& address, const tls::Certificates* certificates, Options options,
               std::size_t threads, Application application, telemetry::Metrics& metrics) {
  const std::size_t bytes = options.traffic_bytes;
  state_ = std::make_unique<State>(Shared{
      .connections = make_quota(connection_capacity(options), metrics, "connections",
                                "pairgate_connections", "Open connections."),
      .traffic =
          make_quota({bytes, bytes / 3, bytes / 3}, metrics, "traffic", "pairgate_traffic_bytes",
                     "Memory held by open calls, unfinished requests and unread replies."),
      .proxies = proxy::Trusted(options.proxies),
      .tls = certificates ? std::make_unique<TlsContext>(*certificates) : nullptr,
      .options = std::move(options),
      .application = std::move(application)});
  State& state = *state_;
  if (state.shared.tls) state.shared.tls->current();
  for (std::size_t i = 0; i < threads; ++i) state.threads.emplace_back(state.shared);

  state.listener = std::make_unique<Listener>(
      state.threads.front(), address,
      [&state, next = state.threads.begin()]() mutable -> NetworkThread& {
        if (++next == state.threads.end()) next = state.threads.begin();
        return *next;
      },
      [&state] { state.shared.connections->shed(connections_shed); });
  for (NetworkThread& thread : state.threads) thread.start();
}

Server::~Server() {
  state_->listener->close();
  for (NetworkThread& thread : state_->threads) thread.stop(state_->deadline);
  // One thread's eviction may post to another, so none is joined until all are done.
  for (NetworkThread& thread : state_->threads) thread.wait_for_handlers();
  for (NetworkThread& thread : state_->threads) thread.join();
}

void Server::allow_replies_until(Clock::time_point deadline) { state_->deadline = deadline; }

std::uint16_t Server::port() const { return state_->listener->port(); }

std::optional<std::string> Server::accept_fault() const { return state_->listener->fault(); }

}  // namespace pairgate::transport
