#include "kept_authority.hpp"

#include <iostream>
#include <memory>
#include <stdexcept>

#include "base/files.hpp"
#include "base/hex.hpp"
#include "daemon/secret_commands.hpp"
#include "data_folder.hpp"
#include "keys/sealer.hpp"
#include "maintenance.hpp"
#include "secrets/exposure.hpp"
#include "secrets/places.hpp"
#include "server_key.hpp"
#include "store/store.hpp"
#include "telemetry/log.hpp"
#include "tls/sealing.hpp"
#include "tls/sharing.hpp"

namespace pairgate::server {
namespace {

namespace fs = std::filesystem;

fs::path kept_authorities(const Settings& settings) { return settings.state / "authorities"; }

fs::path kept_authority(const Settings& settings, keys::KeyRing& ring) {
  constexpr std::size_t name_size = 32;
  if (!ring.is_loaded()) ring.load();
  const std::string name = to_hex(ring.secret_for("the name of the CA's copy"));
  // A signature's first bytes are flags.
  return kept_authorities(settings) / name.substr(name.size() - name_size);
}

bool took_kept_authority(const Settings& settings, secrets::Vault& vault,
                         const keys::WrappingKey& key) {
  if (is_shared(settings) || !fs::exists(kept_authorities(settings))) return false;
  const auto store = open_store_of(settings);
  keys::KeyRing ring(*store, key);
  const fs::path kept = kept_authority(settings, ring);
  if (tls::authority_root(kept).empty()) return false;
  tls::copy_authority(kept, settings.data / "tls");
  std::cout << "Put the CA back from the state folder, so callers' profiles go on working.\n";
  if (fs::exists(settings.data / secrets::admin_profile_name)) return true;
  vault.use(key);
  give_spare(vault, ring);
  try {
    service::reset_admin(settings, vault, [&]() -> store::Store& {
      store->unlock(std::make_shared<keys::Sealers>(key));
      return *store;
    });
  } catch (const std::exception& error) {
    std::cout << "There is no admin.toml (" << error.what() << "): run reset-admin.\n";
  }
  vault.set_spare({});
  return true;
}

}  // namespace

void keep_authority(const Settings& settings, keys::KeyRing& ring) try {
  if (tls::authority_key_in(settings.data / "tls") != tls::AuthorityKey::sealed) return;
  tls::copy_authority(settings.data / "tls", kept_authority(settings, ring));
} catch (const std::exception& error) {
  telemetry::log(telemetry::Level::warning,
                 "cannot keep a copy of the CA in the state folder: save tls/ with the backups",
                 {{"cause", error.what()}});
}

void refuse_planted_authority(const Settings& settings, keys::KeyRing& ring) {
  const fs::path folder = settings.data / "tls";
  if (settings.insecure || tls::authority_key_in(folder) != tls::AuthorityKey::clear) return;
  fs::path kept;
  try {
    if (!fs::exists(kept_authorities(settings))) return;
    kept = kept_authority(settings, ring);
  } catch (const std::exception&) {
    return;  // a damaged key must not keep the others from being served
  }
  if (tls::authority_root(kept).empty() || tls::is_same_authority(kept, folder)) return;
  throw std::invalid_argument(quoted(folder) +
                              " has a CA in the clear that is not this database's: put the files "
                              "of " +
                              quoted(kept) +
                              " in its place; or if you put that CA there, remove the latter");
}

void put_authority_back(const Settings& settings, secrets::Vault& vault,
                        const keys::WrappingKey& key) {
  const fs::path folder = settings.data / "tls";
  if (tls::authority_key_in(folder) != tls::AuthorityKey::none) return;
  try {
    if (took_kept_authority(settings, vault, key)) return;
  } catch (const std::exception& error) {
    std::cerr << "pairgated: cannot put the CA back: " << error.what() << '\n';
  }
  std::cout << "This folder has no CA. Put a saved tls/ back as " << quoted(folder)
            << " before the first start, and run reset-admin. Otherwise that start makes a new CA"
            << (is_shared(settings) ? " if the database has none" : "")
            << ", for which every caller needs a new profile.\n";
}

}  // namespace pairgate::server
