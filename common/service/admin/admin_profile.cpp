#include "admin/admin_profile.hpp"

#include <ctime>

#include "telemetry/log.hpp"
#include "tls/names.hpp"
#include "wire/profile.hpp"

namespace pairgate::admin {
namespace {

namespace fs = std::filesystem;
using callers::Credential;
using telemetry::Level;

constexpr const char* admin_name = "admin";
constexpr std::int64_t notice_days = 90;

fs::path admin_file(const fs::path& data) { return data / "admin.toml"; }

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

// Writes only if there is a change, so that a full disk troubles few restarts.
void reroute(const fs::path& file, wire::Profile profile, const wire::Profile& route) {
  if (profile.server == route.server && profile.server_name == route.server_name &&
      profile.ca == route.ca)
    return;
  profile.server = route.server;
  profile.server_name = route.server_name;
  profile.ca = route.ca;
  wire::write_profile(file, profile);
}

wire::Profile read_if_there(const fs::path& file) {
  return fs::exists(file) ? wire::read_profile(file) : wire::Profile();
}

// Puts a fresh key and certificate in the profile.
Credential equip(wire::Profile& profile, const tls::Certificates& certificates) {
  const tls::KeyPair pair = tls::generate_key_pair();
  const tls::ClientCertificate certificate = certificates.certify(admin_name, pair.public_key);
  profile.private_key = view(pair.private_key);
  profile.certificate = certificate.pem;
  return {.kind = Credential::Kind::certificate,
          .digest = certificate.fingerprint,
          .certified_key = certificate.public_key_digest,
          .expire_time = certificate.expire_time};
}

void warn_if_failing(const wire::Profile& profile, const callers::Registry& registry) {
  const auto digest = tls::fingerprint(profile.certificate);
  if (!digest) return;
  const auto caller = registry.identify(Credential::Kind::certificate, *digest);
  if (!caller) {
    telemetry::log(Level::warning,
                   "the certificate in admin.toml is revoked or has ended: reset-admin "
                   "makes a new one");
    return;
  }
  for (const Credential& credential : caller->credentials) {
    const std::int64_t days_left = (credential.expire_time - std::time(nullptr)) / tls::day;
    if (credential.digest != *digest || days_left >= notice_days) continue;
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

void ensure_admin_profile(const fs::path& data, const wire::Address& bound,
                          const tls::Certificates& certificates, callers::Registry& registry) {
  const wire::Profile route = route_to(bound, certificates);
  try_to_update(route_file(data),
                [&](const fs::path& file) { reroute(file, read_if_there(file), route); });

  if (certificates.authority_is_new() || registry.list("", 1).empty()) {
    // The steps that end those two conditions come last, so after a crash all is done again.
    wire::Profile profile = route;
    const Credential credential = equip(profile, certificates);
    wire::write_profile(admin_file(data), profile);
    registry.reset_administrator(admin_name, credential);
    certificates.mark_authority_in_use();
    telemetry::log(Level::info, "wrote the administrator's profile",
                   {{"file", admin_file(data).string()}});
    return;
  }
  try_to_update(admin_file(data), [&](const fs::path& file) {
    if (!fs::exists(file)) return;
    const wire::Profile profile = wire::read_profile(file);
    warn_if_failing(profile, registry);
    reroute(file, profile, route);
  });
}

void reset_admin_profile(const fs::path& data, const tls::Certificates& certificates,
                         callers::Registry& registry) {
  wire::Profile profile = read_if_there(route_file(data));
  if (profile.server.empty() || certificates.authority_is_new())
    profile.ca = certificates.trust("localhost").ca;
  // First, so that if the store refuses, the old profile is still there and still works.
  registry.reset_administrator(admin_name, equip(profile, certificates));
  wire::write_profile(admin_file(data), profile);
  certificates.mark_authority_in_use();
}

std::optional<Credential> own_credential(const fs::path& data,
                                         const tls::Certificates& certificates) try {
  const auto own = certificates.check_client(wire::read_profile(admin_file(data)).certificate);
  return Credential{Credential::Kind::certificate, own.fingerprint, own.public_key_digest, 0,
                    own.expire_time};
} catch (const std::exception&) {
  return std::nullopt;
}

}  // namespace pairgate::admin
