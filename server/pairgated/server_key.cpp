#include "server_key.hpp"

#include <stdexcept>

#include "keys/sealer.hpp"
#include "maintenance.hpp"
#include "sqlite/durable.hpp"

namespace pairgate::server {

using keys::WrappingKey;

std::filesystem::path place_of_keys(const Settings& settings) {
  return is_shared(settings) ? settings.data : database_of(settings);
}

bool opens(const WrappingKey& key, const std::optional<keys::Seal>& seal) {
  try {
    const keys::Sealer sealer(key, seal);
    return true;
  } catch (const keys::WrongWrappingKey&) {
    return false;
  }
}

ByteView key_id_in(const std::optional<keys::Seal>& seal) {
  if (!seal || seal->scrypt_cost != 0 || seal->salt.size() < WrappingKey::id_size) return {};
  return ByteView(seal->salt).first(WrappingKey::id_size);
}

std::optional<WrappingKey> kept_key_for(const secrets::Vault& vault,
                                        const std::optional<keys::Seal>& seal) {
  return vault.find([&](const WrappingKey& key) { return opens(key, seal); }, key_id_in(seal));
}

WrappingKey servers_key(const Settings& settings, secrets::Vault& vault, keys::KeyStore& store) {
  if (const auto& given = vault.given()) return *given;
  if (!store.is_sealed()) {
    if (auto usual = vault.usual()) return *usual;
    return vault.make_key(place_of_keys(settings));
  }
  const std::optional<keys::Seal> seal = store.load_seal();
  if (auto kept = kept_key_for(vault, seal)) return *kept;
  throw std::invalid_argument(vault.missing("the keys", key_id_in(seal)));
}

WrappingKey backups_key(const Invocation& invocation, secrets::Vault& vault,
                        const std::optional<keys::Seal>& seal) {
  if (!invocation.other_wrapping.either().empty())
    return WrappingKey::from_file(invocation.other_wrapping, vault.data());
  const auto& given = vault.given();
  if (given && opens(*given, seal)) return *given;
  if (auto kept = kept_key_for(vault, seal)) return *kept;
  // Its use says that it is wrong.
  if (given) return *given;
  const std::string own = vault.usual() ? "; or give the backup's with --from-key-file" : "";
  throw std::invalid_argument(vault.missing("the backup", key_id_in(seal)) + own);
}

WrappingKey key_after_restore(const Settings& settings, secrets::Vault& vault,
                              const WrappingKey& of_backup) {
  if (const auto& given = vault.given()) return *given;
  if (auto usual = vault.usual()) return *usual;
  if (auto last = vault.last_given()) return *last;
  if (vault.has_record() && !is_shared(settings) && !sql::is_blank(database_of(settings)))
    throw std::invalid_argument(vault.missing("the keys that the backup would replace"));
  if (auto kept = vault.find([&](const WrappingKey& key) { return key.is_same_as(of_backup); }))
    return *kept;
  return vault.make_key(place_of_keys(settings));
}

void give_spare(secrets::Vault& vault, keys::KeyRing& ring) {
  vault.set_spare([&ring] {
    if (!ring.is_loaded()) ring.load();
    return WrappingKey::from_secret(ring.secret_for("the CA's key in a folder"), "the database");
  });
}

}  // namespace pairgate::server
