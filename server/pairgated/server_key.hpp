// Finding pairgated's wrapping key. A key that is missing throws std::invalid_argument, which says
// where it was.
#pragma once

#include <optional>

#include "keys/key_ring.hpp"
#include "secrets/vault.hpp"
#include "settings.hpp"

namespace pairgate::server {

// What a key that is made must not be less durable than.
std::filesystem::path place_of_keys(const Settings& settings);

bool opens(const keys::WrappingKey& key, const std::optional<keys::Seal>& seal);
// That of the file of the key that made the seal, if a server made that key.
ByteView key_id_in(const std::optional<keys::Seal>& seal);
// In the state folder, or in the data folder.
std::optional<keys::WrappingKey> kept_key_for(const secrets::Vault& vault,
                                              const std::optional<keys::Seal>& seal);

// The one that is given, which may be wrong, or else the one that opens the store. A new store may
// get a new one.
keys::WrappingKey servers_key(const Settings& settings, secrets::Vault& vault,
                              keys::KeyStore& store);

keys::WrappingKey backups_key(const Invocation& invocation, secrets::Vault& vault,
                              const std::optional<keys::Seal>& seal);
// What the restored database is to be sealed under. It may differ from the backup's.
keys::WrappingKey key_after_restore(const Settings& settings, secrets::Vault& vault,
                                    const keys::WrappingKey& of_backup);

// Lets the CA's key be opened through the database too, so that a tls/ that was saved before a
// rewrap opens after it. The ring must outlast the vault's use.
void give_spare(secrets::Vault& vault, keys::KeyRing& ring);

}  // namespace pairgate::server
