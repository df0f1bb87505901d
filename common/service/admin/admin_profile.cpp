#include "admin/admin_profile.hpp"

#include <algorithm>
#include <ctime>

#include "refusal/refusal.hpp"
#include "secrets/exposure.hpp"
#include "secrets/places.hpp"
#include "telemetry/log.hpp"
#include "tls/names.hpp"
#include "tls/sealing.hpp"
#include "wire/profile.hpp"

namespace pairgate::admin {
namespace {

namespace fs = std::filesystem;
using callers::Credential;
using telemetry::Level;

constexpr const char* admin_name = "admin";
constexpr std::int64_t notice_days = 90;
constexpr std::size_t max_profile_bytes = 1 << 20;

fs::path admin_file(const fs::path& data) { return data / secrets::admin_profile_name; }

wire::CredentialFiles files_under(const fs::path& folder) {
  return {folder / "admin-certificate.pem", folder / "admin-key.pem"};
}

bool are_there(const wire::CredentialFiles& files) {
  std::error_code unreachable;
  return fs::exists(files.certificate, unreachable) && fs::exists(files.private_key, unreachable);
}

// A profile with no credential, from which reset-admin learns how to reach the server.
fs::path route_file(const fs::path& data) { return data / "tls" / "route.toml"; }

wire::Profile route_to(const wire::Address& bound, const tls::Certificates& certificates) {
  wire::Address address = bound;
  // gRPC's [::] takes IPv4 too, and some machines have no ::1.
  if (tls::is_wildcard_address(bound.host)) address.host = "127.0.0.1";
  const tls::Trust trust = certificates.trust(address.host);
  wire::Profile route;
  route.server = address.text();
  route.server_name = trust.server_name;
  route.ca = trust.ca;
  return route;
}

// So that a full disk troubles few restarts.
void write_if_changed(const fs::path& file, const SecretText& text) {
  if (!fs::exists(file) || read_private(file, max_profile_bytes) != text)
    secrets::replace_and_overwrite(file, view(text));
}

// The state folder may have moved, or have come with a new machine.
void reroute(const secrets::Vault& vault, const wire::Profile& route) {
  const fs::path file = admin_file(vault.data());
  wire::CredentialFiles files = wire::credential_files_in(file);
  if (!files.private_key.empty()) {
    const wire::CredentialFiles own = files_under(vault.own_folder());
    write_if_changed(file,
                     wire::profile_text(route, are_there(own) || !are_there(files) ? own : files));
    return;
  }
  wire::Profile profile = wire::read_profile(file);
  if (profile.server == route.server && profile.server_name == route.server_name &&
      profile.ca == route.ca)
    return;
  profile.server = route.server;
  profile.server_name = route.server_name;
  profile.ca = route.ca;
  write_if_changed(file, wire::profile_text(profile));
}

wire::Profile read_if_there(const fs::path& file) {
  return fs::exists(file) ? wire::read_profile(file) : wire::Profile();
}

Credential credential_for(const tls::ClientCertificate& certificate) {
  return {.kind = Credential::Kind::certificate,
          .digest = certificate.fingerprint,
          .certified_key = certificate.public_key_digest,
          .expire_time = certificate.expire_time};
}

// Puts a fresh key and certificate in the profile.
Credential equip(wire::Profile& profile, const tls::Certificates& certificates) {
  const tls::KeyPair pair = tls::generate_key_pair();
  const tls::ClientCertificate certificate = certificates.certify(admin_name, pair.public_key);
  profile.private_key = view(pair.private_key);
  profile.certificate = certificate.pem;
  return credential_for(certificate);
}

// None for a folder that keeps its secrets as the first release did.
wire::CredentialFiles place_for_credential(secrets::Vault& vault) {
  if (tls::authority_key_in(vault.data() / "tls") == tls::AuthorityKey::clear &&
      !are_there(files_under(vault.own_folder())))
    return {};
  return files_under(vault.claim_own_folder());
}

void save(const fs::path& data, const wire::Profile& profile, const wire::CredentialFiles& files) {
  if (!files.private_key.empty()) {
    secrets::replace_and_overwrite(files.private_key, profile.private_key);
    write_private(files.certificate, profile.certificate, Existing::replace);
  }
  secrets::replace_and_overwrite(admin_file(data), view(wire::profile_text(profile, files)));
}

// Nothing if it has been revoked.
std::optional<Credential> as_registered(const tls::Digest& digest,
                                        const callers::Registry& registry) {
  try {
    const auto caller = registry.get(admin_name);
    const auto match = std::ranges::find(caller->credentials, digest, &Credential::digest);
    return match == caller->credentials.end() ? std::nullopt : std::optional(*match);
  } catch (const Refusal&) {
    return std::nullopt;
  }
}

bool passes_handshake(const tls::ClientCertificate& certificate,
                      const tls::Certificates& certificates) {
  try {
    certificates.check_client(certificate.pem);
    return true;
  } catch (const Refusal&) {
    return false;
  }
}

void check_credential(secrets::Vault& vault, const wire::Profile& route,
                      const tls::Certificates& certificates, callers::Registry& registry) {
  // It throws if the credential is missing.
  const auto shown =
      tls::parse_client_certificate(wire::read_profile(admin_file(vault.data())).certificate);
  if (!shown) return;
  const auto registered = as_registered(shown->fingerprint, registry);
  if (!registered) {
    telemetry::log(Level::warning,
                   "the certificate in admin.toml is revoked or has ended: reset-admin "
                   "makes a new one");
  } else if (!is_in_date(*shown)) {
    // The old one is not revoked, since it may be the clock that is wrong.
    const wire::CredentialFiles files = place_for_credential(vault);
    wire::Profile profile = route;
    registry.add_credential(admin_name, equip(profile, certificates));
    save(vault.data(), profile, files);
    telemetry::log(Level::warning, "the administrator's certificate was out of date, and is new");
  } else if (!passes_handshake(*shown, certificates)) {
    telemetry::log(
        Level::warning,
        "the certificate in admin.toml is not from the CA in tls/: reset-admin makes a new one");
  } else if (const std::int64_t days_left =
                 (registered->expire_time - std::time(nullptr)) / tls::day;
             days_left < notice_days) {
    telemetry::log(Level::warning,
                   "the certificate in admin.toml ends soon: reset-admin makes a new one",
                   {{"days_left", days_left}});
  }
}

template <class Step>
void try_to_update(const fs::path& file, Step step) {
  try {
    step(file);
  } catch (const std::exception& error) {
    telemetry::log(Level::warning, "cannot bring a profile up to date",
                   {{"file", file.string()}, {"cause", error.what()}});
  }
}

}  // namespace

void ensure_admin_profile(secrets::Vault& vault, const wire::Address& bound,
                          const tls::Certificates& certificates, callers::Registry& registry) {
  const fs::path& data = vault.data();
  const wire::Profile route = route_to(bound, certificates);
  try_to_update(route_file(data),
                [&](const fs::path& file) { write_if_changed(file, wire::profile_text(route)); });

  if (certificates.authority_is_new() || registry.list("", 1).empty()) {
    if (!registry.list("", 1).empty()) {
      telemetry::log(Level::warning,
                     "the CA is new, so the profiles that callers have no longer work: make them "
                     "again, or stop the server, put the old tls/ back, and run reset-admin");
    }
    // The steps that end those two conditions come last, so after a crash all is done again.
    wire::Profile profile = route;
    const Credential credential = equip(profile, certificates);
    save(data, profile, place_for_credential(vault));
    registry.reset_administrator(admin_name, credential);
    certificates.mark_authority_in_use();
    telemetry::log(Level::info, "wrote the administrator's profile",
                   {{"file", admin_file(data).string()}});
    return;
  }
  try_to_update(admin_file(data), [&](const fs::path& file) {
    if (!fs::exists(file)) {
      if (registry.held_credentials() != 0)
        telemetry::log(Level::warning,
                       "credentials are held, and there is no admin.toml to confirm them with: "
                       "reset-admin makes one");
      return;
    }
    reroute(vault, route);
    check_credential(vault, route, certificates, registry);
  });
}

void reset_admin_profile(secrets::Vault& vault, const tls::Certificates& certificates,
                         callers::Registry& registry) {
  wire::Profile profile = read_if_there(route_file(vault.data()));
  if (profile.server.empty() || certificates.authority_is_new())
    profile.ca = certificates.trust("localhost").ca;
  const wire::CredentialFiles files = place_for_credential(vault);
  // First, so that if the store refuses, the old profile is still there and still works.
  registry.reset_administrator(admin_name, equip(profile, certificates));
  save(vault.data(), profile, files);
  certificates.mark_authority_in_use();
}

void move_credential_out(secrets::Vault& vault) {
  const fs::path file = admin_file(vault.data());
  if (secrets::holds_private_key(file))
    save(vault.data(), wire::read_profile(file), files_under(vault.claim_own_folder()));
}

std::optional<tls::ClientCertificate> own_certificate(const secrets::Vault& vault) {
  try {
    wire::CredentialFiles files = files_under(vault.own_folder());
    if (!are_there(files)) {
      // Once the CA is sealed, a file in the data folder can only point into the state folder, as
      // it does after vault.toml was made anew.
      const fs::path profile = admin_file(vault.data());
      const fs::path named = wire::credential_files_in(profile).certificate;
      if (tls::authority_key_in(vault.data() / "tls") != tls::AuthorityKey::clear &&
          (named.empty() || !secrets::is_inside(named, vault.own_folder().parent_path())))
        return std::nullopt;
      if (named.empty())
        return tls::parse_client_certificate(wire::read_profile(profile).certificate);
      files.certificate = named;
    }
    return tls::parse_client_certificate(view(read_private(files.certificate, max_profile_bytes)));
  } catch (const std::invalid_argument&) {
    return std::nullopt;
  }
}

std::optional<Credential> own_credential(const secrets::Vault& vault,
                                         const tls::Certificates& certificates) {
  const auto own = own_certificate(vault);
  try {
    return own ? std::optional(credential_for(certificates.check_client(own->pem))) : std::nullopt;
  } catch (const Refusal&) {
    return std::nullopt;
  }
}

bool is_in_date(const tls::ClientCertificate& certificate) {
  return certificate.start_time <= tls::now() && tls::now() < certificate.expire_time;
}

}  // namespace pairgate::admin
