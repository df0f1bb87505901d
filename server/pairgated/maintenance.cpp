#include "maintenance.hpp"

#include <iostream>
#include <optional>

#include "base/files.hpp"
#include "base/numbers.hpp"
#include "commands.hpp"
#include "daemon/secret_commands.hpp"
#include "data_folder.hpp"
#include "postgres/url.hpp"
#include "server_key.hpp"
#include "service/system.hpp"
#include "store/backup.hpp"
#include "store/schema.hpp"
#include "store/store.hpp"

namespace pairgate::server {
namespace {

namespace fs = std::filesystem;
using keys::WrappingKey;

std::string described(const store::Tally& tally) {
  return counted(tally.keys, "key") + " and " + counted(tally.callers, "caller");
}

void advise_on_suspension(std::size_t count) {
  if (count == 0) return;
  std::cout << "Redemption is suspended under " << counted(count, "token key version")
            << ", since tokens spent after the backup could be spent again. If a holder has a "
               "newer list of token keys, give it to `pairgate token take-back` before you add "
               "any. Then accept the risk with `pairgate token resume`.\n";
}

}  // namespace

fs::path database_of(const Settings& settings) {
  return store::database_file(settings.database, settings.data);
}

bool is_shared(const Settings& settings) { return postgres::is_url(settings.database); }

void require_database(const Settings& settings) {
  if (is_shared(settings)) {
    store::require_postgres_database(settings.database);
    service::prepare_data_folder(settings.data);
  } else if (!fs::exists(database_of(settings))) {
    throw std::invalid_argument("there is no database at " + quoted(database_of(settings)));
  }
}

void backup(const Invocation& invocation) {
  const Settings& settings = invocation.settings;
  const std::string what_else = service::vault_of(settings).what_else_to_keep();
  const store::Tally tally =
      is_shared(settings) ? store::back_up_postgres(settings.database, invocation.backup_file)
                          : store::back_up(database_of(settings), invocation.backup_file);
  std::cout << "Backed up " << described(tally) << " to " << quoted(invocation.backup_file)
            << ". It opens only with the wrapping key, which is not in it.\n"
            << what_else << " Keep " << quoted(settings.data / "tls")
            << " too, so that callers' profiles go on working.\n";
}

void restore(const Invocation& invocation) {
  const Settings& settings = invocation.settings;
  const fs::path database = is_shared(settings) ? fs::path() : database_of(settings);
  store::Backup backup(invocation.backup_file);
  secrets::Vault vault = service::vault_of(settings);
  const WrappingKey its_key = backups_key(invocation, vault, backup.seal());
  std::size_t corrupt = 0;
  try {
    corrupt = backup.unlock(its_key);
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument("cannot restore " + quoted(invocation.backup_file) + ": " +
                                error.what());
  }

  service::prepare_data_folder(settings.data);
  // Without the lock, a server runs, and will reload.
  const std::optional<FileLock> lock = try_lock_data(settings);
  const WrappingKey key = key_after_restore(settings, vault, its_key);
  if (!key.is_same_as(its_key)) backup.reseal(key);
  fs::path kept;
  if (is_shared(settings)) {
    backup.restore_to_postgres(settings.database, settings.data);
  } else {
    kept = lock ? backup.restore_offline(database) : backup.restore_online(database, key);
  }

  std::cout << "Restored " << described(backup.tally()) << " from "
            << quoted(invocation.backup_file) << ", sealed under " << key.source() << '.';
  if (corrupt != 0) std::cout << " It holds " << counted(corrupt, "corrupt version") << '.';
  if (!kept.empty()) std::cout << " What it replaced is kept as " << quoted(kept) << '.';
  std::cout << " If admin.toml is newer than the backup, run reset-admin.\n";
  advise_on_suspension(backup.tally().suspended);
}

void suspend(const Invocation& invocation) {
  const Settings& settings = invocation.settings;
  require_database(settings);
  const std::size_t count = open_store_of(settings)->suspend();
  if (count == 0) std::cout << "No token key was open for redemption.\n";
  advise_on_suspension(count);
}

void move_database(const Invocation& invocation) {
  const Settings& settings = invocation.settings;
  if (is_shared(settings))
    throw std::invalid_argument("the database is PostgreSQL already: name the SQLite one to move");
  postgres::check_url(invocation.target_database);
  require_database(settings);
  const FileLock lock = lock_data(settings);
  const std::uint64_t rows =
      store::move_to_postgres(database_of(settings), invocation.target_database, settings.data);
  std::cout << "Copied and checked " << counted(rows, "row")
            << ". Start the server on this folder first, with that URL as its database. "
            << quoted(database_of(settings)) << " is no longer served.\n";
}

}  // namespace pairgate::server
