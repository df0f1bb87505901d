#include "maintenance.hpp"

#include <iostream>
#include <optional>

#include "base/files.hpp"
#include "base/numbers.hpp"
#include "commands.hpp"
#include "daemon/secret_commands.hpp"
#include "data_folder.hpp"
#include "deployment/postgres.hpp"
#include "kept_authority.hpp"
#include "postgres/url.hpp"
#include "refusal/refusal.hpp"
#include "restore_report.hpp"
#include "server_key.hpp"
#include "service/system.hpp"
#include "store/backup.hpp"
#include "store/restore.hpp"
#include "store/schema.hpp"
#include "store/store.hpp"
#include "telemetry/audit_log.hpp"

namespace pairgate::server {
namespace {

namespace fs = std::filesystem;
using keys::WrappingKey;

// A backup needs none, but can check more with it.
std::optional<WrappingKey> key_if_at_hand(secrets::Vault& vault) {
  try {
    if (const auto& given = vault.given()) return given;
    if (auto usual = vault.usual()) return usual;
    return vault.last_given();
  } catch (const std::invalid_argument&) {
    return std::nullopt;
  }
}

// The file of the SQLite database, or the one that the folder would have.
fs::path place_of(const Settings& settings) {
  return is_shared(settings) ? store::database_file("", settings.data) : database_of(settings);
}

store::Restored merge_backup(store::Backup& backup, const Settings& settings,
                             const WrappingKey& key, bool is_served) {
  store::MergeTarget target{.key = key, .state = settings.state, .is_served = is_served};
  try {
    if (is_shared(settings))
      return backup.restore_to_postgres(settings.database, settings.data, target);
    target.is_successor = fs::exists(postgres::database_mark(settings.data));
    return backup.restore_to_sqlite(target);
  } catch (const keys::Conflict& conflict) {
    throw std::invalid_argument(
        std::string("nothing was restored, since the backup and the database cannot be merged: ") +
        conflict.what() +
        ". To serve both, restore into a new data folder or database. To give up the database's "
        "keys and spends, stop the server and move the database away first");
  }
}

// As a change over the network is: on disk before it is tried.
template <class Action>
store::Restored audited(const Invocation& invocation, const Action& action) {
  telemetry::AuditLog log(invocation.settings.audit_file);
  const auto record = [&](const char* outcome, const std::string& detail) {
    const telemetry::AuditEvent event{
        .method = "Restore",
        .outcome = outcome,
        .detail = fs::absolute(invocation.backup_file).string() + detail};
    log.record({&event, 1}, telemetry::AuditLog::Durability::synced);
  };
  // The outcome stands, whether or not it can be recorded.
  const auto record_end = [&](const char* outcome, const std::string& detail) {
    try {
      record(outcome, ": " + detail);
    } catch (const Refusal& refusal) {
      std::cerr << "pairgated: the outcome is not in the audit log: " << refusal.what() << '\n';
    }
  };
  record("started", "");
  try {
    store::Restored restored = action();
    const store::Merged& merged = restored.merged;
    record_end("ok", merged.setback ? *merged.setback + "; " + gains_of(merged) : "it was whole");
    return restored;
  } catch (const std::exception& error) {
    record_end("RESTORE_FAILED", error.what());
    throw;
  }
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
  secrets::Vault vault = service::vault_of(settings);
  const std::string what_else = vault.what_else_to_keep();
  const std::optional<WrappingKey> key = key_if_at_hand(vault);
  const store::BackedUp made =
      is_shared(settings) ? store::back_up_postgres(settings.database, invocation.backup_file, key)
                          : store::back_up(database_of(settings), invocation.backup_file, key);
  std::cout << "Backed up " << described(made.tally) << " to " << quoted(invocation.backup_file)
            << ". It opens only with the wrapping key, which is not in it.\n"
            << what_else << " Keep " << quoted(settings.data / "tls")
            << " too, so that callers' profiles go on working.\n";
  if (!made.opened_keys) {
    std::cout << "No wrapping key at hand opens it, so its secrets were not tried. For that check, "
                 "give this command the server's.\n";
  }
}

void restore(const Invocation& invocation) {
  const Settings& settings = invocation.settings;
  service::prepare_data_folder(settings.data);
  store::Backup backup(invocation.backup_file, place_of(settings));
  secrets::Vault vault = service::vault_of(settings);
  const WrappingKey its_key = backups_key(invocation, vault, backup.seal());
  try {
    backup.unlock(its_key);
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument("cannot restore " + quoted(invocation.backup_file) + ": " +
                                error.what());
  }

  // Without the lock, a server runs, and will reload.
  const std::optional<FileLock> lock = try_lock_data(settings);
  const WrappingKey key = key_after_restore(settings, vault, its_key);
  const store::Restored restored =
      audited(invocation, [&] { return merge_backup(backup, settings, key, !lock); });
  std::cout << "Restored " << quoted(invocation.backup_file) << ": the database has "
            << described(restored.merged.tally) << ", sealed under " << key.source() << ".\n"
            << report_on(restored);
  if (lock && restored.merged.tally.callers != 0) put_authority_back(settings, vault, key);
}

void suspend(const Invocation& invocation) {
  const Settings& settings = invocation.settings;
  require_database(settings);
  const std::size_t count = open_store_of(settings)->suspend();
  if (count == 0) std::cout << "No token key was open for redemption.\n";
  std::cout
      << advice_on_suspension(count)
      << "Every credential but this machine's administrator's is held: repeat the revocations "
         "that were lost, and then run `pairgate caller confirm`.\n";
}

void move_database(const Invocation& invocation) {
  const Settings& settings = invocation.settings;
  if (is_shared(settings))
    throw std::invalid_argument("the database is PostgreSQL already: name the SQLite one to move");
  postgres::check_url(invocation.target_database);
  require_database(settings);
  const FileLock lock = lock_data(settings);
  const std::uint64_t rows = store::move_to_postgres(
      database_of(settings), invocation.target_database, settings.data, settings.state);
  std::cout << "Copied and checked " << counted(rows, "row")
            << ". Start the server on this folder first, with that URL as its database. "
            << quoted(database_of(settings)) << " is no longer served.\n";
}

}  // namespace pairgate::server
