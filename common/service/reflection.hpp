#pragma once

#include "service/method.hpp"

namespace pairgate::service {

// Adds gRPC's reflection service, as v1 and as v1alpha. It lists these services and itself, and
// finds any schema that is linked.
void add_reflection(std::vector<Service>& services);

}  // namespace pairgate::service
