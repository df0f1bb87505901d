#include "daemon/secret_commands.hpp"

#include <cerrno>
#include <iostream>
#include <stdexcept>

#include "admin/admin_profile.hpp"
#include "secrets/exposure.hpp"
#include "secrets/places.hpp"
#include "service/clock_guard.hpp"
#include "tls/sealing.hpp"

namespace pairgate::service {

secrets::Vault vault_of(const Settings& settings) {
  return {settings.data, settings.state, settings.wrapping};
}

void reset_admin(const Settings& settings, secrets::Vault& vault,
                 const std::function<callers::CallerStore&()>& open) {
  if (tls::authority_key_in(settings.data / "tls") == tls::AuthorityKey::none) {
    throw std::invalid_argument("no server has run with TLS in " + quoted(settings.data) +
                                "; its first start makes the administrator's profile");
  }
  callers::Registry callers(open(), {});
  callers.load();
  ClockGuard clock(settings.data, false);
  const tls::Certificates certificates(settings.data / "tls", settings.tls, "", vault,
                                       [&clock] { return clock.read().has_jumped; });
  admin::reset_admin_profile(vault, certificates, callers);
  std::cout << "Wrote " << quoted(settings.data / secrets::admin_profile_name)
            << " with a new credential. The administrator's old credentials are revoked.\n";
}

std::optional<std::filesystem::path> key_given_inside(secrets::Vault& vault) {
  const auto& given = vault.given();
  if (!given || given->file().empty() || !secrets::is_inside(given->file(), vault.data()))
    return std::nullopt;
  return given->file();
}

void check_for_moving(secrets::Vault& vault) {
  const auto file = key_given_inside(vault);
  if (!file) return;
  throw std::invalid_argument("a setting names " + quoted(*file) +
                              ", which is inside the data folder: move that file elsewhere, change "
                              "the setting, and run this again");
}

void move_tls_secrets(secrets::Vault& vault) {
  admin::move_credential_out(vault);
  tls::seal_all(vault.data() / "tls", vault);
}

std::string report_on_moving(const secrets::Vault& vault, const std::string& moved,
                             const std::string& rotation) {
  if (moved.empty())
    return "The data folder exposed no secret.\n" + vault.what_else_to_keep() + '\n';
  return "A copy of the data folder no longer gives away " + moved + ".\n" +
         vault.what_else_to_keep() +
         "\nEarlier copies and backups still hold what they held, as may a disk or a file system "
         "that does not overwrite in place. If a stranger may have one: " +
         rotation + ".\n";
}

std::string move_secrets_command(const Settings& settings) {
  return std::string(program_invocation_short_name) + " move-secrets --data " +
         quoted(settings.data) + ", with the server's other settings";
}

}  // namespace pairgate::service
