// The commands rewrap, move-secrets and reset-admin.
#include "daemon/secret_commands.hpp"

#include <iostream>

#include "base/files.hpp"
#include "base/numbers.hpp"
#include "commands.hpp"
#include "data_folder.hpp"
#include "keys/reseal.hpp"
#include "maintenance.hpp"
#include "refusal/refusal.hpp"
#include "secrets/exposure.hpp"
#include "secrets/places.hpp"
#include "server_key.hpp"
#include "store/store.hpp"
#include "tls/sealing.hpp"

namespace pairgate::server {
namespace {

namespace fs = std::filesystem;
using keys::WrappingKey;

// For a key that opens the store.
void with_vault_open(secrets::Vault& vault, store::Store& store, const WrappingKey& key,
                     const std::function<void()>& action) {
  keys::KeyRing ring(store, key);
  vault.use(key);
  give_spare(vault, ring);
  action();
  vault.set_spare({});
}

// Nothing is lost if this fails: the CA then opens as it did, or a start says what to do.
void try_to_mend_authority(secrets::Vault& vault) {
  try {
    tls::mend_seals(vault.data() / "tls", vault);
  } catch (const std::exception& error) {
    std::cerr << "pairgated: cannot seal the CA's key again: " << error.what() << '\n';
  }
}

// Its file is on disk before anything depends on it.
WrappingKey next_key(const Invocation& invocation, const secrets::Vault& vault) {
  const secrets::WrappingFiles& next = invocation.other_wrapping;
  const fs::path beside = place_of_keys(invocation.settings);
  if (next.either().empty()) return vault.make_key(beside);
  if (secrets::is_inside(next.either(), vault.data())) {
    throw std::invalid_argument(quoted(next.either()) +
                                " is inside the data folder, where a copy of that folder would "
                                "give it away: name a file elsewhere, or give --make-key");
  }
  if (!next.key_file.empty() && !fs::exists(next.key_file)) {
    vault.require_fit_for_key(next.key_file, beside);
    WrappingKey::random("a new key").save(next.key_file);
  }
  return WrappingKey::from_file(next, vault.data());
}

struct Rewrapped {
  WrappingKey key;
  std::string report;
};

Rewrapped change_wrapping(store::Store& store, secrets::Vault& vault,
                          const Invocation& invocation) {
  const secrets::WrappingFiles& next = invocation.other_wrapping;
  const bool is_new = !fs::exists(next.either());
  const std::optional<keys::Seal> seal = store.load_seal();
  const std::optional<WrappingKey> old = vault.given() ? vault.given() : kept_key_for(vault, seal);
  if (!is_new && !(old && opens(*old, seal))) {
    // A run that was cut short may have got this far.
    if (const WrappingKey key = WrappingKey::from_file(next, vault.data()); opens(key, seal))
      return {key, "The keys were already sealed under " + key.source()};
  }
  if (!old) throw std::invalid_argument(vault.missing("the keys", key_id_in(seal)));
  // Throws if it is wrong. From here on the CA's key opens through the database.
  const keys::Sealer sealer(*old, seal);
  with_vault_open(vault, store, *old, [&] { try_to_mend_authority(vault); });

  WrappingKey key = *old;
  const std::size_t count =
      keys::rewrap(store, *old, [&] { return key = next_key(invocation, vault); });
  return {key, "Sealed " + counted(count, "key") + " under " +
                   (is_new ? "a new wrapping key in " : "") + key.source()};
}

std::string advice_after_rewrap(const Invocation& invocation) {
  const secrets::WrappingFiles& next = invocation.other_wrapping;
  std::string advice =
      next.either().empty()
          ? "The server finds it there when no other is set"
          : std::string("Start the server with ") +
                (next.key_file.empty() ? "--passphrase-file " : "--wrapping-key-file ") +
                quoted(next.either());
  advice +=
      ". Keep a copy of it. The old key still opens older backups, and any .replaced- copies "
      "beside the database";
  const fs::path in_folder = invocation.settings.data / secrets::exposed_key_name;
  if (fs::exists(in_folder))
    advice += ". " + quoted(in_folder) + " is now stale: move-secrets takes it to the state folder";
  return advice;
}

}  // namespace

void rewrap(const Invocation& invocation) {
  const Settings& settings = invocation.settings;
  require_database(settings);
  const FileLock lock = lock_data(settings);
  const auto store = open_store_of(settings);
  if (auto* shared = dynamic_cast<store::SharedStore*>(store.get());
      shared && shared->has_replicas())
    throw std::runtime_error("a replica is using the database: stop them all first");
  secrets::Vault vault = service::vault_of(settings);
  std::string done;
  try {
    const Rewrapped result = change_wrapping(*store, vault, invocation);
    done = result.report;
    store->erase_traces();
    with_vault_open(vault, *store, result.key, [&] { try_to_mend_authority(vault); });
  } catch (const Refusal& refusal) {
    const auto cause = refusal.metadata().find("cause");
    throw std::runtime_error(
        (done.empty() ? "the rewrap failed" : done + ", but their old copies are not yet erased") +
        ": " + (cause == refusal.metadata().end() ? refusal.what() : cause->second) +
        ". Mend that, and run the same command again");
  }
  std::cout << done << ". " << advice_after_rewrap(invocation) << ".\n";
}

void move_secrets(const Invocation& invocation) {
  const Settings& settings = invocation.settings;
  require_database(settings);
  const FileLock lock = lock_data(settings);
  const auto store = open_store_of(settings);
  secrets::Vault vault = service::vault_of(settings);
  service::check_for_moving(vault);
  const std::string exposed = secrets::exposed_in(settings.data);
  // A wrong key throws before anything is moved.
  with_vault_open(vault, *store, servers_key(settings, vault, *store), [] {});
  const std::optional<keys::Seal> seal = store->load_seal();
  vault.move_key_out(place_of_keys(settings), vault.given() ? ByteView() : key_id_in(seal));
  with_vault_open(vault, *store, servers_key(settings, vault, *store),
                  [&] { service::move_tls_secrets(vault); });
  std::cout << service::report_on_moving(
      vault, exposed,
      "run `pairgated rewrap --make-key` and `pairgated reset-admin`, rotate each key with "
      "`pairgate key rotate`, and remove tls/ to get a new CA, for which every caller needs a new "
      "profile");
}

void reset_admin(const Invocation& invocation) {
  const Settings& settings = invocation.settings;
  secrets::Vault vault = service::vault_of(settings);
  std::unique_ptr<store::Store> store;
  std::optional<keys::KeyRing> ring;
  service::reset_admin(settings, vault, [&]() -> store::Store& {
    store = open_store_of(settings);
    std::optional<WrappingKey> key = vault.given();
    if (!key && store->is_sealed()) key = kept_key_for(vault, store->load_seal());
    if (!key) key = vault.last_given();
    const bool is_right = key && store->is_sealed() && opens(*key, store->load_seal());
    if (tls::authority_key_in(settings.data / "tls") != tls::AuthorityKey::sealed) {
      // The first release needed no key for this. The server at this machine then tags the record.
      if (is_right) store->unlock(std::make_shared<keys::Sealers>(*key));
      return *store;
    }
    if (!key || (!is_right && store->is_sealed())) key = servers_key(settings, vault, *store);
    if (store->is_sealed()) {
      // Throws if a key that was given is wrong.
      const keys::Sealer sealer(*key, store->load_seal());
      store->unlock(std::make_shared<keys::Sealers>(*key));
    }
    vault.open_with(*key);
    if (!tls::opens_authority(settings.data / "tls", vault.box()))
      give_spare(vault, ring.emplace(*store, *key));
    return *store;
  });
}

}  // namespace pairgate::server
