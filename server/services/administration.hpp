// The shape of the calls that read or change keys and callers.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "service/messages.hpp"
#include "services/services.hpp"

namespace pairgate::services {

// Throws Refusal if the request is far longer than any valid one, before it is decoded.
std::string_view within_admin_limit(const service::Request& request);

template <class Message>
std::shared_ptr<Message> admin_request(const service::Request& request) {
  auto message = std::make_shared<Message>();
  service::decode(within_admin_limit(request), *message);
  return message;
}

using MakeJob = std::unique_ptr<service::Job> (*)(const service::Request&, const Resources&);

inline auto with(const Resources& resources, MakeJob make_job) {
  return [&resources, make_job](const service::Request& request) {
    return make_job(request, resources);
  };
}

// Makes the change, returns the encoded response, and adds what it learns to the event.
using Change = std::function<std::string(telemetry::AuditEvent&)>;

// The change is tried only once the attempt is durably on record. Its outcome is a second record.
std::unique_ptr<service::Job> change_job(const service::Request& request,
                                         const Resources& resources, telemetry::AuditEvent event,
                                         Change change);

}  // namespace pairgate::services
