// DIR/admin.toml: the profile of the caller "admin", who may do everything. It names a certificate
// and a key in the state folder. In a folder whose CA is in the clear, it holds them itself.
#pragma once

#include <optional>

#include "callers/registry.hpp"
#include "secrets/vault.hpp"
#include "tls/certificates.hpp"
#include "wire/address.hpp"

namespace pairgate::admin {

// For each start with TLS, once the port is bound and the registry is loaded. Makes the
// administrator if there are no callers or the CA is new. Otherwise it brings a profile that is
// there up to date, with a new certificate if its own is out of date, and a failure to do so is a
// warning.
void ensure_admin_profile(secrets::Vault& vault, const wire::Address& bound,
                          const tls::Certificates& certificates, callers::Registry& registry);

// Makes the administrator anew, which revokes its other credentials. The profile leads to where the
// server last listened.
void reset_admin_profile(secrets::Vault& vault, const tls::Certificates& certificates,
                         callers::Registry& registry);

// Takes the credential out of a profile that holds it.
void move_credential_out(secrets::Vault& vault);

// The administrator's at this machine: the one in the state folder, or else the profile's. Nothing
// if neither can be read.
std::optional<tls::ClientCertificate> own_certificate(const secrets::Vault& vault);
// Nothing, too, if the handshake would refuse it.
std::optional<callers::Credential> own_credential(const secrets::Vault& vault,
                                                  const tls::Certificates& certificates);

bool is_in_date(const tls::ClientCertificate& certificate);

}  // namespace pairgate::admin
