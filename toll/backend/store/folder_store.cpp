#include "toll_store/folder_store.hpp"

#include "base/files.hpp"
#include "toll_store/schema.hpp"

namespace pairgate::toll::backend {
namespace {

namespace fs = std::filesystem;

void make_private_folder(const fs::path& folder) {
  if (!fs::create_directory(folder)) return;
  fs::permissions(folder, fs::perms::owner_all);
  sync_folder(fs::absolute(folder).parent_path());
}

Books open_books(const fs::path& folder) {
  const fs::path file = FolderStore::books_file(folder);
  if (sql::is_blank(file) && fs::exists(folder / "road"))
    throw std::invalid_argument(quoted(file) + " is missing or empty: put it back from a backup");
  try {
    Books books = sql::open_database(file, books_schema);
    make_private_folder(folder / "road");
    return books;
  } catch (const sql::WrongSchema& fault) {
    throw std::invalid_argument("cannot use " + quoted(file) + ": " + fault.what());
  } catch (const sql::Error& fault) {
    throw std::invalid_argument("cannot use " + quoted(file) + ": " + fault.what());
  }
}

void copy_secret(const fs::path& from, const fs::path& to) {
  if (!fs::is_regular_file(from)) return;
  write_private(to, view(read_private(from, 1 << 20)), Existing::refuse);
}

}  // namespace

FolderStore::FolderStore(fs::path folder)
    : folder_(std::move(folder)), writer_(open_books(folder_)) {}

std::shared_ptr<Books> FolderStore::borrow(sql::Access access) {
  if (access != sql::Access::read)
    return {std::make_shared<std::scoped_lock<std::mutex>>(writing_), &writer_};
  std::unique_ptr<Books> books;
  if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
    books = std::move(idle_.back());
    idle_.pop_back();
  }
  if (!books) books = std::make_unique<Books>(sql::open_sqlite(books_file(folder_)));
  return {books.release(), [this](Books* used) {
            const std::scoped_lock lock(mutex_);
            idle_.emplace_back(used);
          }};
}

bool FolderStore::try_to_scrub() {
  const std::scoped_lock lock(writing_);
  return sql::try_empty_log(writer_);
}

fs::path FolderStore::road_file(std::uint32_t period) const {
  return folder_ / "road" / (std::to_string(period) + ".db");
}

void FolderStore::create_road(Books& /*books*/, std::uint32_t period) {
  sql::open_database(road_file(period), road_schema);
}

std::shared_ptr<SightingStore> FolderStore::road(std::uint32_t period, bool is_timed) {
  const std::scoped_lock lock(mutex_);
  if (const auto open = roads_.find(period); open != roads_.end()) return open->second;
  return roads_.emplace(period, file_road(road_file(period), is_timed)).first->second;
}

bool FolderStore::try_to_purge_road(std::uint32_t period) {
  const std::scoped_lock lock(mutex_);
  roads_.erase(period);
  for (const char* suffix : sql::file_suffixes) fs::remove(road_file(period).string() + suffix);
  return true;
}

// The books come first. A road that is newer than they are only has sightings that come again.
void FolderStore::back_up(const fs::path& target) {
  const fs::path place = target.has_filename() ? target : target.parent_path();
  const fs::path draft = place.string() + ".partial";
  for (const fs::path& each : {place, draft}) {
    if (fs::exists(each)) throw std::invalid_argument(quoted(each) + " exists already");
  }
  make_private_folder(draft);
  try {
    sql::back_up(*borrow(sql::Access::read), draft / "books.db");
    Books copy = sql::open_sqlite(draft / "books.db");
    make_private_folder(draft / "road");
    for (const std::uint32_t period : unclosed_periods(copy)) {
      const fs::path file = road_file(period);
      sql::Database road = sql::open_sqlite(file);
      sql::back_up(road, draft / "road" / file.filename());
    }
    for (const char* name : {"admin.toml", "console.password"})
      copy_secret(folder_ / name, draft / name);
    if (fs::is_directory(folder_ / "tls")) {
      make_private_folder(draft / "tls");
      for (const fs::path& file : fs::directory_iterator(folder_ / "tls"))
        copy_secret(file, draft / "tls" / file.filename());
    }
  } catch (...) {
    fs::remove_all(draft);
    throw;
  }
  fs::rename(draft, place);
  sync_folder(fs::absolute(place).parent_path());
}

}  // namespace pairgate::toll::backend
