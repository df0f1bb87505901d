// DIR/admin.toml: the profile of the caller "admin", who may do everything.
#pragma once

#include "callers/registry.hpp"
#include "tls/certificates.hpp"
#include "wire/address.hpp"

namespace pairgate::admin {

// For each start with TLS, once the port is bound and the registry is loaded. Makes the
// administrator if there are no callers or the CA is new. Otherwise it only tells a profile that is
// there how to reach the server, and a failure to do so is a warning.
void ensure_admin_profile(const std::filesystem::path& data, const wire::Address& bound,
                          const tls::Certificates& certificates, callers::Registry& registry);

// Makes the administrator anew, which revokes its other credentials. The profile leads to where the
// server last listened.
void reset_admin_profile(const std::filesystem::path& data, const tls::Certificates& certificates,
                         callers::Registry& registry);

// The administrator's at this machine. Nothing if it cannot be read.
std::optional<callers::Credential> own_credential(const std::filesystem::path& data,
                                                  const tls::Certificates& certificates);

}  // namespace pairgate::admin
