#include "services/administration.hpp"

#include <utility>

#include "service/auditing.hpp"
#include "service/simple_job.hpp"

namespace pairgate::services {
namespace {

using Durability = telemetry::AuditLog::Durability;

constexpr std::size_t max_admin_request_bytes = 64 << 10;

std::string run_change(const Resources& resources, telemetry::AuditEvent event,
                       const Change& change) {
  event.outcome = "started";
  resources.audit.record({&event, 1}, Durability::synced);

  std::string response;
  std::exception_ptr error;
  try {
    resources.up_to_date([&] { response = change(event); });
  } catch (...) {
    error = std::current_exception();
  }

  event.outcome = service::outcome_of(error);
  try {
    resources.audit.record({&event, 1}, Durability::written);
  } catch (const Refusal&) {
    // The change stands, so its caller must not hear that it failed.
    resources.audit.record_later(event);
  }
  if (error) std::rethrow_exception(error);
  return response;
}

}  // namespace

std::string_view within_admin_limit(const service::Request& request) {
  if (request.bytes.size() > max_admin_request_bytes)
    throw Refusal::invalid_field("a request about keys or callers has at most 64 KiB");
  return request.bytes;
}

std::unique_ptr<service::Job> change_job(const service::Request& request,
                                         const Resources& resources, telemetry::AuditEvent event,
                                         Change change) {
  // Its caller may have been revoked while it waited, by the change before it or by reset-admin.
  const Change guarded = [claim = request.claim, operation = request.operation,
                          change = std::move(change)](telemetry::AuditEvent& outcome) {
    const auto caller = claim.known_caller();
    callers::require(*caller, operation);
    if (!outcome.key.empty()) callers::require(*caller, operation, outcome.key);
    return change(outcome);
  };
  return service::simple_job(request, service::Lane::admin,
                             [&resources, event = std::move(event), guarded] {
                               return run_change(resources, event, guarded);
                             });
}

}  // namespace pairgate::services
