// Where the server is, and how each end knows the other.
#pragma once

#include <string>

#include "pairgate/connection.hpp"
#include "wire/profile.hpp"

namespace pairgate::wire {

// The options laid over their profile, and checked. Throws std::invalid_argument.
Profile resolve_endpoint(const ClientOptions& options);

// The one name to look for in every replica's certificate. Throws std::invalid_argument.
std::string certificate_name(const Profile& endpoint);

}  // namespace pairgate::wire
