#include "sqlite/durable.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <system_error>

#include "base/file_descriptor.hpp"
#include "base/files.hpp"
#include "sqlite/checksums.hpp"

namespace pairgate::sql {
namespace {

namespace fs = std::filesystem;

constexpr mode_t owner_only = S_IRUSR | S_IWUSR;

void require(bool succeeded) {
  if (succeeded) return;
  const bool no_room = errno == ENOSPC || errno == EDQUOT;
  throw Error(no_room ? Error::Kind::full : Error::Kind::other,
              std::generic_category().message(errno));
}

// An existing file is not opened: closing it would drop the locks of this process's connections.
void make_if_missing(const fs::path& file) {
  const int made = open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, owner_only);
  if (made < 0 && errno == EEXIST) return;
  require(made >= 0);
  close(made);
  sync_folder(fs::absolute(file).parent_path());
}

// A private file under a passing name, beside the place where it will go.
class Draft {
 public:
  explicit Draft(const fs::path& place)
      : name_(fs::absolute(place).string() + ".partial-XXXXXX"),
        descriptor_(mkostemp(name_.data(), O_CLOEXEC)) {
    require(descriptor_.is_open());
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    unlink(name_.c_str());
    unlink((name_ + "-journal").c_str());
  }

  const std::string& name() const { return name_; }

  void publish(const fs::path& place) const {
    require(fsync(descriptor_.number()) == 0);
    // FAT has no links, and NFS has no such rename.
    require(link(name_.c_str(), place.c_str()) == 0 ||
            renameat2(AT_FDCWD, name_.c_str(), AT_FDCWD, place.c_str(), RENAME_NOREPLACE) == 0);
  }

 private:
  std::string name_;
  FileDescriptor descriptor_;
};

}  // namespace

std::size_t schema_version(Database& database, const Schema& schema) {
  // One statement, so that all three are of one moment.
  Statement header(database,
                   "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)"
                   " FROM pragma_application_id, pragma_user_version");
  header.next();
  const std::int64_t owner = header.integer(0);
  const std::int64_t version = header.integer(1);
  if (owner == 0 && version == 0 && header.integer(2) == 0) return 0;
  if (owner != schema.application_id || version < 1) {
    throw WrongSchema("it is another program's database");
  }
  refuse_newer(version, schema.migrations.size());
  return version;
}

void migrate(Database& database, const Schema& schema) {
  while (schema_version(database, schema) < schema.migrations.size()) {
    Transaction step(database, Transaction::Kind::write);
    // Another process may have got the lock first.
    const std::size_t version = schema_version(database, schema);
    if (version == schema.migrations.size()) return;
    database.execute(schema.migrations[version]);
    database.execute(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}",
                                 schema.application_id, version + 1));
    step.commit();
  }
}

bool is_blank(const fs::path& file) { return !fs::exists(file) || fs::is_empty(file); }

Database open_database(const fs::path& file, const Schema& schema, Journal journal,
                       BadPage on_bad_page) {
  // SQLite would delete that log, and with it the newest changes to the file that is gone.
  if (is_blank(file) && !is_blank(fs::weakly_canonical(file).string() + "-wal"))
    throw WrongSchema("it is missing or empty, but its -wal file is not: put it back");
  make_if_missing(file);
  Database database = open_sqlite(file, on_bad_page);
  schema_version(database, schema);
  // A file that was copied here may have come with a looser mode. Only its owner can mend that.
  const std::string name = fs::canonical(file).string();
  for (const char* suffix : file_suffixes) chmod((name + suffix).c_str(), owner_only);
  if (journal == Journal::log) {
    use_log(database);
  } else {
    database.execute("PRAGMA synchronous = EXTRA");  // deleting the journal is the commit
  }
  migrate(database, schema);
  if (schema.adds_checksums && !has_checksums(database)) rewrite_with_checksums(database);
  return database;
}

void back_up(Database& database, const fs::path& file,
             const std::function<void(Database&)>& amend) {
  {
    const Draft draft(file);
    database.run("VACUUM INTO ?", draft.name());
    if (const auto page = bad_page(database))
      throw Error(Error::Kind::corrupt, fmt::format("page {} fails its checksum", *page));
    if (amend) {
      Database copy = open_sqlite(draft.name());
      amend(copy);
    }
    draft.publish(file);
  }
  sync_folder(fs::absolute(file).parent_path());
}

}  // namespace pairgate::sql
