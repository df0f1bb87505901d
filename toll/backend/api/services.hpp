#pragma once

#include <set>

#include "service/method.hpp"
#include "toll_rules/context.hpp"

namespace pairgate::toll::backend {

inline constexpr std::size_t max_request_bytes = 4 << 20;

// ScheduleService, OperatorService, and the service of each role. They refer to both objects.
std::vector<service::Service> services_of(Context& context, telemetry::AuditLog& audit,
                                          const std::set<std::string>& roles);

}  // namespace pairgate::toll::backend
