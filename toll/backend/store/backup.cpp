#include "toll_store/backup.hpp"

#include "base/files.hpp"
#include "base/state_folder.hpp"
#include "progress/position.hpp"
#include "sqlite/checksums.hpp"
#include "toll_store/checks.hpp"
#include "toll_store/folder_store.hpp"
#include "toll_store/periods.hpp"
#include "toll_store/schema.hpp"
#include "toll_store/setback.hpp"
#include "toll_store/vehicles.hpp"

namespace pairgate::toll::backend {
namespace {

// The source is checked too, since a copy is made without reading its indices.
void copy_checked(const std::filesystem::path& file, const sql::Schema& schema,
                  const std::filesystem::path& target,
                  const std::function<void(sql::Database&)>& amend) {
  if (sql::is_blank(file)) throw std::runtime_error(quoted(file) + " is missing or empty");
  naming_damage(file, [&] {
    sql::Database source = sql::open_sqlite(file);
    sql::schema_version(source, schema);
    sql::check_pages(source);
    sql::back_up(source, target, [&](sql::Database& copy) {
      sql::check_integrity(copy);
      amend(copy);
    });
  });
}

void prepare_books(sql::Database& copy, std::int64_t moment) {
  sql::migrate(copy, books_schema);
  check_books([&](const auto& step) { step({copy}); });
  // A backup of a backup that was never served is as old as that one.
  if (!progress::position_of(copy).is_backup) copy.run("UPDATE books SET written = ?", moment);
  progress::flag_as_backup(copy);
  if (old_codes({copy}) != OldCodes::clear) return;
  // There is no key yet to seal them with. Their digests still enrol.
  copy.run("UPDATE vehicles SET code = ?1 WHERE code != '' AND code NOT LIKE ?1 || '%'",
           sealed_code_mark);
  copy.run("UPDATE books SET old_codes = ?", OldCodes::none);
  sql::rewrite_with_checksums(copy);
}

// The books come first, so that they know of no sighting that the copy lacks.
void copy_databases(const std::filesystem::path& folder, const std::filesystem::path& draft) {
  std::vector<std::uint32_t> periods;
  const std::int64_t moment = real_milliseconds();
  copy_checked(FolderStore::books_file(folder), books_schema, FolderStore::books_file(draft),
               [&](sql::Database& copy) {
                 prepare_books(copy, moment);
                 periods = unclosed_periods({copy});
               });
  make_private_folders(draft / "road");
  for (const std::uint32_t period : periods) {
    copy_checked(FolderStore::sightings_file(folder, period), sightings_schema,
                 FolderStore::sightings_file(draft, period), [](sql::Database& /*copy*/) {});
  }
}

}  // namespace

void back_up_folder(const std::filesystem::path& folder, const std::filesystem::path& target,
                    const std::function<void(const std::filesystem::path&)>& add_files) {
  namespace fs = std::filesystem;
  const fs::path place = target.has_filename() ? target : target.parent_path();
  const fs::path draft = place.string() + ".partial";
  for (const fs::path& each : {place, draft}) {
    if (fs::exists(each)) throw std::invalid_argument(quoted(each) + " exists already");
  }
  fs::create_directory(draft);
  try {
    fs::permissions(draft, fs::perms::owner_all);
    copy_databases(folder, draft);
    add_files(draft);
  } catch (const std::exception& error) {
    fs::remove_all(draft);
    if (!damage_in(error)) throw;
    throw std::runtime_error(std::string("no backup was made, since ") + error.what());
  }
  fs::rename(draft, place);
  sync_folder(fs::absolute(place).parent_path());
}

}  // namespace pairgate::toll::backend
