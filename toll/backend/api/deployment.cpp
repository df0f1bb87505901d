#include "toll_api/deployment.hpp"

#include "base/clock_file.hpp"
#include "base/files.hpp"
#include "daemon/secret_commands.hpp"
#include "postgres/url.hpp"
#include "secrets/exposure.hpp"
#include "service/clock_guard.hpp"
#include "toll_api/secrets.hpp"
#include "toll_rules/codes.hpp"
#include "toll_store/backup.hpp"
#include "toll_store/caller_table.hpp"
#include "toll_store/transfer.hpp"

namespace pairgate::toll::backend {
namespace {

namespace fs = std::filesystem;

void require_books(const fs::path& data) {
  if (sql::is_blank(FolderStore::books_file(data)))
    throw std::invalid_argument("no toll server has run on SQLite in " + quoted(data));
}

Surroundings surroundings_of(const Settings& settings) {
  Surroundings surroundings;
  surroundings.state = settings.state;
  surroundings.clock = clock_in(settings.clock_file);
  return surroundings;
}

void start_store(Store& store) {
  try {
    store.start();
  } catch (const sql::Error& error) {
    if (error.kind() != sql::Error::Kind::corrupt) throw;
    throw std::invalid_argument(std::string("the books are damaged (") + error.what() +
                                "): restore the last backup");
  }
}

}  // namespace

Deployment::Deployment(const Settings& settings)
    : settings_(settings), start_lock_(FileLock::wait_for_folder(settings.data)) {
  const fs::path books = FolderStore::books_file(settings.data);
  if (!settings.database.empty()) {
    start_.emplace(settings.database, postgres_schema(), settings.data, books);
    store_ = std::make_unique<PostgresStore>(settings.database, surroundings_of(settings));
    start_store(*store_);
    return;
  }
  postgres::refuse_if_moved(books);
  if (const fs::path mark = postgres::database_mark(settings.data);
      fs::exists(mark) && sql::is_blank(books)) {
    throw std::invalid_argument(
        "this folder is a replica's: give its --database; to begin again on "
        "SQLite, remove " +
        quoted(mark));
  }
  auto own = std::make_unique<FolderStore>(settings.data, surroundings_of(settings));
  presence_.emplace(FileLock::wait_for_folder(settings.data / "road", FileLock::Mode::shared));
  start_store(*own);
  if (auto lock = own->note_presence()) presence_in_state_.emplace(std::move(*lock));
  store_ = std::move(own);
}

void Deployment::share_authority(const secrets::Vault& vault) {
  if (!start_) return;
  start_->share_authority(
      {[this](const std::string& root) { return passphrase_from(Client(settings_.signer), root); },
       vault});
}

void Deployment::finish_start() {
  start_.reset();
  start_lock_.reset();
}

void back_up(const fs::path& data, const fs::path& target) {
  const fs::path books = FolderStore::books_file(data);
  if (fs::exists(postgres::database_mark(data)) && sql::is_blank(books))
    throw std::invalid_argument("this toll is on PostgreSQL: back it up with pg_dump");
  require_books(data);
  postgres::refuse_if_moved(books);
  back_up_folder(data, target, [&](const fs::path& copy) {
    secrets::copy_for_backup(data, copy);
    // So that a restore on a wrong clock is known for one.
    const char* const memory = service::ClockGuard::memory_name;
    if (fs::exists(data / memory))
      write_private(copy / memory, view(read_private(data / memory, 1 << 20)), Existing::refuse);
  });
}

std::uint64_t move_to_postgres(const Settings& settings, const std::string& url) {
  const fs::path& data = settings.data;
  postgres::check_url(url);
  require_books(data);
  const FileLock start_lock = FileLock::wait_for_folder(data);
  FolderStore store(data, surroundings_of(settings));
  if (!FileLock::try_folder(data / "road"))
    throw std::invalid_argument("a server is using " + quoted(data) + ": stop it first");
  start_store(store);
  std::uint64_t rows = 0;
  postgres::leave_behind(FolderStore::books_file(data),
                         [&] { rows = copy_to_postgres(store, data, url); });
  return rows;
}

std::string move_secrets(const Settings& settings) {
  const bool is_replica = fs::exists(postgres::database_mark(settings.data));
  if (!is_replica) require_books(settings.data);
  if (fs::exists(settings.data / "road") && !FileLock::try_folder(settings.data / "road"))
    throw std::invalid_argument("a server is using " + quoted(settings.data) + ": stop it first");
  const std::string exposed = secrets::exposed_in(settings.data);
  Secrets own(settings);
  secrets::Vault& vault = own.vault();
  const FileLock start_lock = FileLock::wait_for_folder(settings.data);
  service::check_for_moving(vault);
  vault.move_key_out(settings.data);
  move_console_password_out(vault);
  service::move_tls_secrets(vault);
  if (!is_replica) {
    FolderStore store(settings.data, surroundings_of(settings));
    start_store(store);
    seal_codes(store, own.codes());
  }
  return service::report_on_moving(
      vault, exposed,
      "run `pairgate-toll reset-admin`, delete console.password, replace each enrolment code that "
      "is still unused, and remove tls/ to get a new CA, which every unit, reader and operator "
      "needs in its profile");
}

void reset_admin(const Settings& settings) {
  if (settings.database.empty() && !fs::exists(postgres::database_mark(settings.data)))
    require_books(settings.data);
  std::optional<Deployment> deployment;
  std::optional<CallerTable> table;
  secrets::Vault vault = service::vault_of(settings);
  service::reset_admin(settings, vault, [&]() -> CallerTable& {
    open_authority(vault);
    return table.emplace(deployment.emplace(settings).store());
  });
}

}  // namespace pairgate::toll::backend
