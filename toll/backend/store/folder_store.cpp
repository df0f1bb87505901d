#include "toll_store/folder_store.hpp"

#include "base/files.hpp"
#include "secrets/exposure.hpp"
#include "toll_store/periods.hpp"
#include "toll_store/schema.hpp"
#include "toll_store/sightings.hpp"

namespace pairgate::toll::backend {
namespace {

namespace fs = std::filesystem;

void make_private_folder(const fs::path& folder) {
  if (!fs::create_directory(folder)) return;
  fs::permissions(folder, fs::perms::owner_all);
  sync_folder(fs::absolute(folder).parent_path());
}

sql::Database open_books(const fs::path& folder) {
  const fs::path file = FolderStore::books_file(folder);
  if (sql::is_blank(file) && fs::exists(folder / "road"))
    throw std::invalid_argument(quoted(file) + " is missing or empty: put it back from a backup");
  try {
    sql::Database books = sql::open_database(file, books_schema);
    make_private_folder(folder / "road");
    return books;
  } catch (const sql::WrongSchema& fault) {
    throw std::invalid_argument("cannot use " + quoted(file) + ": " + fault.what());
  } catch (const sql::Error& fault) {
    throw std::invalid_argument("cannot use " + quoted(file) + ": " + fault.what());
  }
}

}  // namespace

FolderStore::FolderStore(fs::path folder)
    : folder_(std::move(folder)), writer_(open_books(folder_)) {}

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

fs::path FolderStore::sightings_file(std::uint32_t period) const {
  return folder_ / "road" / (std::to_string(period) + ".db");
}

void FolderStore::create_sightings(Transaction /*db*/, std::uint32_t period) {
  sql::open_database(sightings_file(period), sightings_schema);
}

std::shared_ptr<SightingStore> FolderStore::sightings(std::uint32_t period, bool is_timed) {
  const std::scoped_lock lock(mutex_);
  if (const auto open = sightings_.find(period); open != sightings_.end()) return open->second;
  return sightings_.emplace(period, file_sightings(sightings_file(period), is_timed)).first->second;
}

bool FolderStore::try_to_purge_sightings(std::uint32_t period) {
  const std::scoped_lock lock(mutex_);
  sightings_.erase(period);
  for (const char* suffix : sql::file_suffixes)
    fs::remove(sightings_file(period).string() + suffix);
  return true;
}

// The books come first. Sightings that are newer than they are will come again.
void FolderStore::back_up(const fs::path& target) {
  const fs::path place = target.has_filename() ? target : target.parent_path();
  const fs::path draft = place.string() + ".partial";
  for (const fs::path& each : {place, draft}) {
    if (fs::exists(each)) throw std::invalid_argument(quoted(each) + " exists already");
  }
  make_private_folder(draft);
  try {
    sql::back_up(*borrow(Use::read), draft / "books.db");
    sql::Database copy = sql::open_sqlite(draft / "books.db");
    make_private_folder(draft / "road");
    for (const std::uint32_t period : unclosed_periods({copy})) {
      const fs::path file = sightings_file(period);
      sql::Database source = sql::open_sqlite(file);
      sql::back_up(source, draft / "road" / file.filename());
    }
    secrets::copy_for_backup(folder_, draft);
  } catch (...) {
    fs::remove_all(draft);
    throw;
  }
  fs::rename(draft, place);
  sync_folder(fs::absolute(place).parent_path());
}

}  // namespace pairgate::toll::backend
