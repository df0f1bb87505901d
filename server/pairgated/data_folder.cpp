#include "data_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "base/files.hpp"
#include "deployment/postgres.hpp"
#include "postgres/url.hpp"
#include "store/schema.hpp"

namespace pairgate::server {

namespace fs = std::filesystem;

DataLock::DataLock(const fs::path& data_folder)
    : descriptor_(open((data_folder / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600)) {
  if (descriptor_ >= 0 && flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return;
  const int error = errno;
  if (descriptor_ >= 0) close(descriptor_);
  if (error == EWOULDBLOCK) {
    throw Held("another pairgated is using " + quoted(data_folder) + ": stop it first");
  }
  throw std::system_error(error, std::generic_category(), "cannot lock " + quoted(data_folder));
}

DataLock::~DataLock() { close(descriptor_); }

std::unique_ptr<store::Store> open_store_of(const Settings& settings) {
  if (postgres::is_url(settings.database))
    return store::open_shared_store(settings.database, settings.data);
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
  auto store = store::open_store(settings.database, settings.data);
  if (!is_marked) write_private(mark, "", Existing::replace);
  return store;
}

}  // namespace pairgate::server
