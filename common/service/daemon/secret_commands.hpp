// What both servers' commands do with their secrets.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "callers/caller.hpp"
#include "daemon/settings.hpp"
#include "secrets/vault.hpp"

namespace pairgate::service {

secrets::Vault vault_of(const Settings& settings);

// Replaces the administrator's credentials and profile. A server may be running. `open` is called
// only if a server has run with TLS in the folder. It opens the store, and a sealed CA's vault.
void reset_admin(const Settings& settings, secrets::Vault& vault,
                 const std::function<callers::CallerStore&()>& open);

// The file that a setting names as the key, if that is in the data folder.
std::optional<std::filesystem::path> key_given_inside(secrets::Vault& vault);

// Before anything is moved. Throws std::invalid_argument if a setting names a key in the folder.
void check_for_moving(secrets::Vault& vault);
// Once the vault uses a key that is outside the data folder, with no server running.
void move_tls_secrets(secrets::Vault& vault);
// What to tell the operator afterwards. `moved` is what the folder exposed before.
std::string report_on_moving(const secrets::Vault& vault, const std::string& moved,
                             const std::string& rotation);
std::string move_secrets_command(const Settings& settings);

}  // namespace pairgate::service
