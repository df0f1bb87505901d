#include "toll_store/folder_store.hpp"

#include <sys/stat.h>

#include "base/files.hpp"
#include "base/state_folder.hpp"
#include "progress/position.hpp"
#include "sqlite/checksums.hpp"
#include "toll_store/copies.hpp"
#include "toll_store/periods.hpp"
#include "toll_store/schema.hpp"
#include "toll_store/sightings.hpp"

namespace pairgate::toll::backend {
namespace {

namespace fs = std::filesystem;

// Books that have been served keep a log. A copy does not, so that tells the first release's
// backups too. It is flagged before it gets a log, lest a crash leave no sign.
void flag_if_copy(const fs::path& file) {
  if (sql::is_blank(file)) return;
  sql::Database books = sql::open_sqlite(file);
  if (sql::schema_version(books, books_schema) == 0) return;
  if (books.query("PRAGMA journal_mode").first(sql::first_column<std::string>) == "wal") return;
  sql::migrate(books, books_schema);
  progress::flag_as_backup(books);
}

sql::Database open_books(const fs::path& folder, const fs::path& state) {
  const fs::path file = FolderStore::books_file(folder);
  if (sql::is_blank(file) && fs::exists(folder / "road"))
    throw std::invalid_argument(quoted(file) + " is missing or empty: put it back from a backup");
  try {
    flag_if_copy(file);
    sql::Database books = sql::open_database(file, books_schema);
    make_private_folders(folder / "road");
    if (!state.empty()) part_from_original(books, folder, state);
    return books;
  } catch (const sql::WrongSchema& fault) {
    throw std::invalid_argument("cannot use " + quoted(file) + ": " + fault.what());
  } catch (const sql::Error& fault) {
    const bool is_damage = fault.kind() == sql::Error::Kind::corrupt;
    throw std::invalid_argument("cannot use " + quoted(file) + ": " + fault.what() +
                                (is_damage ? ": serve the last backup instead" : ""));
  }
}

// 0 if it is missing.
std::uint64_t inode_of(const fs::path& file) {
  struct stat status{};
  return stat(file.c_str(), &status) == 0 ? status.st_ino : 0;
}

void check_pages_of(const fs::path& file, const std::function<bool()>& goes_on) {
  naming_damage(file, [&] {
    sql::Database database = sql::open_sqlite(file);
    sql::before_each_read(database, goes_on);
    sql::check_pages(database);
  });
}

}  // namespace

void naming_damage(const fs::path& file, const std::function<void()>& action) {
  try {
    action();
  } catch (const sql::Error& error) {
    if (error.kind() != sql::Error::Kind::corrupt) throw;
    const bool is_books = file.filename() == FolderStore::books_file("");
    throw sql::Error(
        error.kind(),
        (is_books ? "" : "road/") + file.filename().string() + " is damaged (" + error.what() +
            "): " +
            (is_books ? "stop the toll, and serve its last backup"
                      : "stop the toll, and put the last backup's in its place, or delete it"));
  }
}

FolderStore::FolderStore(fs::path folder, Surroundings surroundings)
    : Store(sql::Dialect::sqlite, std::move(surroundings)),
      folder_(std::move(folder)),
      writer_(open_books(folder_, state_folder())) {}

std::optional<FileLock> FolderStore::note_presence() {
  return backend::note_presence(*borrow(Use::read), folder_, state_folder());
}

std::string FolderStore::place(Snapshot /*db*/) const { return fs::canonical(folder_).string(); }

std::shared_ptr<sql::Database> FolderStore::borrow(Use use) {
  if (use != Use::read) return {std::make_shared<std::scoped_lock<std::mutex>>(writing_), &writer_};
  std::unique_ptr<sql::Database> books;
  if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
    books = std::move(idle_.back());
    idle_.pop_back();
  }
  if (!books) books = std::make_unique<sql::Database>(sql::open_sqlite(books_file(folder_)));
  return {books.release(), [this](sql::Database* used) {
            const std::scoped_lock lock(mutex_);
            idle_.emplace_back(used);
          }};
}

bool FolderStore::try_to_scrub() {
  const std::scoped_lock lock(writing_);
  return sql::try_empty_log(writer_);
}

void FolderStore::rewrite_vehicles() {
  const std::scoped_lock lock(writing_);
  sql::rewrite_with_checksums(writer_);
  sql::empty_log(writer_);
}

void FolderStore::check_book_pages(const std::function<bool()>& goes_on) {
  check_pages_of(books_file(folder_), goes_on);
}

void FolderStore::check_sighting_pages(const std::function<bool()>& goes_on) {
  for (const std::uint32_t period : read(unclosed_periods))
    check_pages_of(sightings_file(folder_, period), goes_on);
}

void FolderStore::create_sightings(Transaction /*db*/, std::uint32_t period) {
  sql::open_database(sightings_file(folder_, period), sightings_schema);
}

std::optional<std::string> FolderStore::lost_sightings(Snapshot db, std::uint32_t period) {
  const fs::path file = sightings_file(folder_, period);
  {
    // What is written to a file that has lost its name would be lost too.
    const std::scoped_lock lock(mutex_);
    const auto open = sightings_.find(period);
    if (open != sightings_.end() && open->second.inode != inode_of(file)) sightings_.erase(open);
  }
  if (sql::is_blank(file)) return "are missing";
  try {
    sql::Database sightings = sql::open_sqlite(file);
    if (sql::schema_version(sightings, sightings_schema) == 0) return "are missing";
    if (!has_recorded_sighting(db.database, sightings, period)) return "have gone back in time";
  } catch (const sql::Error& error) {
    // The check of its pages says so, and it is the operator's to give up.
    if (error.kind() != sql::Error::Kind::corrupt) throw;
  }
  return std::nullopt;
}

void FolderStore::accept_sightings(Transaction db, std::uint32_t period) {
  const fs::path file = sightings_file(folder_, period);
  if (sql::is_blank(file)) {
    for (const char* suffix : sql::file_suffixes) fs::remove(file.string() + suffix);
  }
  sql::Database sightings = sql::open_database(file, sightings_schema);
  record_newest_sighting(db.database, sightings, period);
}

std::shared_ptr<SightingStore> FolderStore::sightings(std::uint32_t period, bool is_timed) {
  const std::scoped_lock lock(mutex_);
  if (const auto open = sightings_.find(period); open != sightings_.end())
    return open->second.store;
  const fs::path file = sightings_file(folder_, period);
  const OpenSightings opened{file_sightings(file, period, is_timed), inode_of(file)};
  return sightings_.emplace(period, opened).first->second.store;
}

bool FolderStore::try_to_purge_sightings(std::uint32_t period) {
  const std::scoped_lock lock(mutex_);
  sightings_.erase(period);
  for (const char* suffix : sql::file_suffixes)
    fs::remove(sightings_file(folder_, period).string() + suffix);
  return true;
}

}  // namespace pairgate::toll::backend
