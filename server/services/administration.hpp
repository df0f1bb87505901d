// The shape of the calls that read or change keys and callers.
#pragma once

#include <memory>
#include <string>

#include "service/auditing.hpp"
#include "service/messages.hpp"
#include "services/handlers.hpp"

namespace pairgate::services {

// Throws Refusal if the request is far longer than any valid one, before it is decoded.
std::string_view within_admin_limit(const service::Request& request);

template <class Message>
std::shared_ptr<Message> admin_request(const service::Request& request) {
  auto message = std::make_shared<Message>();
  service::decode(within_admin_limit(request), *message);
  return message;
}

// An audited change, on keys and callers that are up to date.
JobPtr change_job(const service::Request& request, const Resources& resources,
                  telemetry::AuditEvent event, service::Change change);

}  // namespace pairgate::services
