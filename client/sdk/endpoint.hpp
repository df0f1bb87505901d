// Where the server is, and how each end knows the other.
#pragma once

#include <string>

#include "pairgate/client.hpp"
#include "wire/profile.hpp"

namespace pairgate::sdk {

// The options laid over their profile, and checked. Throws std::invalid_argument.
wire::Profile resolve_endpoint(const ClientOptions& options);

struct Target {
  std::string uri;   // as gRPC names a server
  std::string name;  // to look for in its certificate, unless that is the URI's host
};

Target target_of(const wire::Profile& endpoint);

}  // namespace pairgate::sdk
