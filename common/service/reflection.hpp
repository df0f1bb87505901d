#pragma once

#include "service/method.hpp"

namespace pairgate::service {

// gRPC's reflection service, which lists these services and itself, and finds any schema that is
// linked. gRPC's own would list only services that have generated stubs.
Service reflection_service(const std::vector<Service>& services);

}  // namespace pairgate::service
