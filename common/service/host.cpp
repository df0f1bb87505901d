#include "service/host.hpp"

#include <stdexcept>
#include <utility>

#include "service/call.hpp"
#include "service/health.hpp"
#include "service/reflection.hpp"
#include "transport/server.hpp"

namespace pairgate::service {
namespace {

// A network thread keeps up with several workers even when they serve only single calls.
constexpr std::size_t workers_per_network_thread = 4;

wire::Address address_to_bind(const wire::Address& address, bool has_tls) {
  if (const auto loopback = wire::as_loopback(address)) return *loopback;
  if (has_tls) return address;
  throw std::invalid_argument("plaintext is served on a loopback address only");
}

}  // namespace

struct Host::State {
  State(Dispatcher& dispatcher, std::size_t max_request_bytes)
      : router{dispatcher, max_request_bytes} {}

  Health health;
  Router router;
  std::optional<transport::Server> server;
};

Host::Host(const wire::Address& address, const tls::Certificates* certificates,
           Dispatcher& dispatcher, std::vector<Service> services, std::size_t max_request_bytes)
    : address_(address), state_(std::make_unique<State>(dispatcher, max_request_bytes)) {
  Router& router = state_->router;
  report_serving("", false);
  report_serving(replica_health, false);
  for (const Service& service : services)
    report_serving(service.name, service.needs == Service::Needs::nothing);
  services.push_back(state_->health.service());
  add_reflection(services);
  for (const Service& service : services) {
    for (const Method& method : service.methods)
      router.methods.emplace('/' + service.name + '/' + method.name, method);
  }

  transport::Application application{
      [&router](transport::Channel& channel, transport::Stream& stream) {
        return std::make_shared<Call>(router, channel, stream);
      },
      [&dispatcher](const tls::Digest& certificate) {
        return dispatcher.caller_with({{callers::Credential::Kind::certificate, certificate}});
      }};
  const std::size_t threads =
      (dispatcher.threads() + workers_per_network_thread - 1) / workers_per_network_thread;
  address_.port = state_->server
                      .emplace(address_to_bind(address, certificates != nullptr), certificates,
                               dispatcher.limits().transport, threads, std::move(application),
                               dispatcher.metrics())
                      .port();
}

Host::~Host() {
  if (state_->server) state_->server->allow_replies_until(state_->router.dispatcher.drain_end());
}

void Host::report_serving(const std::string& service, bool serving) {
  state_->health.set(service, serving);
}

void Host::report_stopping() { state_->health.set_none_serving(); }

std::optional<std::string> Host::accept_fault() const {
  return state_->server ? state_->server->accept_fault() : std::nullopt;
}

}  // namespace pairgate::service
