#pragma once

#include <set>

#include "backend/site.hpp"
#include "service/method.hpp"

namespace pairgate::toll::backend {

inline constexpr std::size_t max_request_bytes = 4 << 20;

// ScheduleService, OperatorService, and the service of each role. They refer to both objects.
std::vector<service::Service> services_of(Site& site, telemetry::AuditLog& audit,
                                          const std::set<std::string>& roles);

}  // namespace pairgate::toll::backend
