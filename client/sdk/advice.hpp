#pragma once

#include <string>

#include "pairgate/client.hpp"
#include "wire/profile.hpp"

namespace pairgate::sdk {

// What happened and what to do about it, for a failure in the server's or gRPC's own words.
std::string explain(const ServiceError& failure, const wire::Profile& endpoint, bool insecure);

}  // namespace pairgate::sdk
