#include "service/health.hpp"

#include <utility>

#include "refusal/refusal.hpp"
#include "service/messages.hpp"
#include "standard/health.pb.h"

namespace pairgate::service {
namespace {

using Response = grpc::health::v1::HealthCheckResponse;

std::string name_in(const Request& request) {
  return Decoded<grpc::health::v1::HealthCheckRequest>(request.bytes)->service();
}

std::string encoded(Response::ServingStatus status) {
  Response response;
  response.set_status(status);
  return response.SerializeAsString();
}

std::string encoded(bool serving) {
  return encoded(serving ? Response::SERVING : Response::NOT_SERVING);
}

}  // namespace

Service Health::service() {
  const auto row = [this](const char* name, auto answer) {
    Method method{name, anyone, Queue::at_once, Audit::unaudited,
                  Method::Answer(std::bind_front(answer, this))};
    method.watched = answer == &Health::watch;
    method.uses_records = false;
    return method;
  };
  return {"grpc.health.v1.Health", {row("Check", &Health::check), row("Watch", &Health::watch)}};
}

std::string Health::check(const Request& request) {
  const std::string name = name_in(request);
  const std::scoped_lock lock(mutex_);
  if (const auto found = serving_.find(name); found != serving_.end())
    return encoded(found->second);
  throw Refusal(Refusal::Code::not_found, "UNKNOWN_SERVICE", "there is no service of this name");
}

std::string Health::watch(const Request& request) {
  const std::string name = name_in(request);
  const std::scoped_lock lock(mutex_);
  const auto found = serving_.find(name);
  if (found == serving_.end()) return encoded(Response::SERVICE_UNKNOWN);
  if (watches_.size() > 2 * watches_kept_) {
    std::erase_if(watches_, [](const Watch& each) { return each.watcher.expired(); });
    watches_kept_ = watches_.size();
  }
  watches_.push_back({name, request.watcher});
  return encoded(found->second);
}

void Health::set(const std::string& name, bool serving) {
  std::unique_lock lock(mutex_);
  if (std::exchange(serving_[name], serving) == serving) return;
  const std::vector<Watch> watches = watches_;
  // A call holds its own lock while it begins to watch.
  lock.unlock();
  for (const Watch& each : watches) {
    if (const auto watcher = each.watcher.lock(); watcher && each.name == name)
      watcher->update(encoded(serving));
  }
}

void Health::set_none_serving() {
  for (const auto& entry : serving_) set(entry.first, false);
}

}  // namespace pairgate::service
