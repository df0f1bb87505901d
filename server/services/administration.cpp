#include "services/administration.hpp"

#include <utility>

#include "service/simple_job.hpp"

namespace pairgate::services {
std::string_view within_admin_limit(const service::Request& request) {
  constexpr std::size_t max_admin_request_bytes = 64 << 10;
  if (request.bytes.size() > max_admin_request_bytes)
    throw Refusal::invalid_field("a request about keys or callers has at most 64 KiB");
  return request.bytes;
}

JobPtr change_job(const service::Request& request, const Resources& resources,
                  telemetry::AuditEvent event, service::Change change) {
  const auto guarded = [&resources, claim = request.claim, operation = request.method.operation,
                        change = std::move(change)](telemetry::AuditEvent& outcome) {
    std::string response;
    resources.up_to_date([&] {
      // Its caller may have been revoked while it waited, by the change before it or by
      // reset-admin.
      const auto caller = claim.known_caller();
      callers::require(*caller, operation);
      if (!outcome.key.empty()) callers::require(*caller, operation, outcome.key);
      response = change(outcome);
    });
    return response;
  };
  return service::simple_job(request, [&resources, event = std::move(event), guarded] {
    std::string response = service::audited_change(resources.audit, event, guarded);
    resources.check_problems_again();
    return response;
  });
}

}  // namespace pairgate::services
