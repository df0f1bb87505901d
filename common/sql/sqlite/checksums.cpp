#include "sqlite/checksums.hpp"

#include <fmt/format.h>

#include "sqlite/handle.hpp"
#include "sqlite/vfs.hpp"

namespace pairgate::sql {

bool has_checksums(Database& database) {
  database.integer("SELECT count(*) FROM sqlite_schema");  // reads the header again
  // The answer is the larger of what the file has and what the connection has asked for.
  reserve_bytes(handle_of(database), 0);
  return reserve_bytes(handle_of(database), vfs::checksum_bytes) == vfs::checksum_bytes;
}

void rewrite_with_checksums(Database& database) {
  // The system's folder for temporary files may be small, or read-only.
  const std::filesystem::path file = sqlite3_db_filename(handle_of(database), "main");
  const vfs::TemporaryFilesIn beside(file.parent_path());
  const std::unique_ptr<sqlite3, void (*)(sqlite3*)> afterwards(
      handle_of(database), [](sqlite3* connection) {
        sqlite3_exec(connection, "PRAGMA temp_store = MEMORY", nullptr, nullptr, nullptr);
      });
  database.execute("PRAGMA temp_store = FILE; VACUUM");
  try_empty_log(database);
  if (vfs::Reading* reading = vfs::reading_of(handle_of(database))) reading->bad_page.reset();
}

std::optional<std::int64_t> bad_page(Database& database) {
  const vfs::Reading* reading = vfs::reading_of(handle_of(database));
  return reading != nullptr ? reading->bad_page : std::nullopt;
}

void check_pages(Database& database) {
  Statement report(database, "PRAGMA quick_check(1)");
  const bool is_sound = report.next() && report.text(0) == "ok";
  if (const auto page = bad_page(database))
    throw Error(Error::Kind::corrupt, fmt::format("page {} fails its checksum", *page));
  if (!is_sound) throw Error(Error::Kind::corrupt, "it fails SQLite's integrity check");
}

void before_each_read(Database& database, std::function<bool()> goes_on) {
  if (vfs::Reading* reading = vfs::reading_of(handle_of(database)))
    reading->goes_on = std::move(goes_on);
}

}  // namespace pairgate::sql
