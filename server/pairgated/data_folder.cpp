#include "data_folder.hpp"

#include "base/files.hpp"
#include "deployment/postgres.hpp"
#include "postgres/url.hpp"
#include "store/schema.hpp"

namespace pairgate::server {

namespace fs = std::filesystem;

std::optional<FileLock> try_lock_data(const Settings& settings) {
  // It stays, since the first release would not notice that the file it had opened was deleted.
  return FileLock::try_file(settings.data / "lock");
}

FileLock lock_data(const Settings& settings) {
  if (auto lock = try_lock_data(settings)) return std::move(*lock);
  throw std::runtime_error("another pairgated is using " + quoted(settings.data) +
                           ": stop it first");
}

std::unique_ptr<store::Store> open_store_of(const Settings& settings) {
  if (postgres::is_url(settings.database))
    return store::open_shared_store(settings.database, settings.data, settings.state);
  const fs::path mark = postgres::database_mark(settings.data);
  const fs::path database = store::database_file(settings.database, settings.data);
  const bool is_marked = fs::exists(mark);
  if (is_marked && sql::is_blank(database)) {
    throw std::invalid_argument(
        "the database " + quoted(database) +
        " is missing or empty: put it back, or restore a backup; to begin again with no keys, "
        "remove " +
        quoted(mark));
  }
  auto store = store::open_store(settings.database, settings.data, settings.state);
  if (!is_marked) write_private(mark, "", Existing::replace);
  return store;
}

}  // namespace pairgate::server
