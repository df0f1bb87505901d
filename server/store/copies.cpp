#include "store/copies.hpp"

#include <ctime>
#include <set>
#include <string>
#include <string_view>
#include <system_error>

#include "base/files.hpp"
#include "base/time.hpp"
#include "store/failures.hpp"
#include "store/salvage.hpp"
#include "store/schema.hpp"

namespace pairgate::store {
namespace {

namespace fs = std::filesystem;
using sql::Database;

constexpr std::string_view replaced_infix = ".replaced-";
constexpr std::string_view draft_infix = ".restoring";

std::string without_suffix(std::string name) {
  for (const std::string_view suffix : {"-wal", "-shm", "-journal"}) {
    if (name.ends_with(suffix)) name.resize(name.size() - suffix.size());
  }
  return name;
}

// As sql::back_up() names them.
bool is_partial_backup(std::string_view name) {
  constexpr std::string_view form = ".partial-XXXXXX";
  return name.size() > form.size() &&
         name.substr(name.size() - form.size()).starts_with(".partial-");
}

void remove_database(const fs::path& file) {
  for (const char* suffix : {"-journal", "-wal", "-shm", ""}) fs::remove(file.string() + suffix);
}

// In a sound copy, a version with another public key is another key that had the same number.
void overwrite_secrets(Database& copy, const keys::KeyRecord& destroyed, bool is_sound) {
  if (copy.integer("SELECT count(*) FROM sqlite_schema WHERE name = 'secrets'") == 0) return;
  sql::Transaction change(copy, sql::Access::write);
  for (const keys::VersionRecord& version : destroyed.versions) {
    if (is_sound && !version.public_key.empty() &&
        copy.integer("SELECT count(*) FROM versions WHERE name = ? AND version = ?"
                     " AND public_key <> ?",
                     destroyed.name, version.number, version.public_key) != 0)
      continue;
    copy.run("UPDATE versions SET state = ? WHERE name = ? AND version = ?", version.state,
             destroyed.name, version.number);
    copy.run("UPDATE secrets SET sealed = ? WHERE name = ? AND version = ?", version.sealed,
             destroyed.name, version.number);
    // A seed from before that version would give it.
    copy.run(
        "UPDATE secrets SET sealed = zeroblob(length(sealed)) WHERE name = ?1 AND version = 0"
        " AND NOT EXISTS (SELECT 1 FROM secrets WHERE name = ?1 AND version = ?2)",
        destroyed.name, version.number);
  }
  // A secret whose name or number is damaged may be one of these.
  if (!is_sound) {
    copy.execute(
        "UPDATE secrets SET sealed = zeroblob(length(sealed))"
        " WHERE (name, version) NOT IN (SELECT name, version FROM versions)");
  }
  change.commit();
}

void erase_from(const fs::path& file, const keys::KeyRecord& destroyed) {
  if (!sql::is_blank(file) && !damage_in(file)) {
    Database copy = sql::open_sqlite(file);
    overwrite_secrets(copy, destroyed, /*is_sound=*/true);
    sql::empty_log(copy);
    return;
  }
  DraftDatabase draft(file.string() + std::string(draft_infix));
  if (!salvage(file, draft)) {
    remove_database(file);
    return;
  }
  overwrite_secrets(draft.database(), destroyed, /*is_sound=*/false);
  draft.finish();
  draft.replace(file);
}

void erase_in_folder(const fs::path& file, const keys::KeyRecord& destroyed) {
  const fs::path folder = file.parent_path();
  std::set<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.is_regular_file()) names.insert(without_suffix(entry.path().filename().string()));
  }
  const std::string own = file.filename().string();
  bool has_found_one = false;
  for (const std::string& name : names) {
    const bool is_draft =
        is_partial_backup(name) ||
        (name.starts_with(own) && name.find(draft_infix, own.size()) != std::string::npos);
    if (!is_draft && !name.starts_with(own + std::string(replaced_infix))) continue;
    has_found_one = true;
    // A restore that was cut short leaves a second name for the database itself.
    if (std::error_code missing; is_draft || fs::equivalent(folder / name, file, missing)) {
      remove_database(folder / name);
    } else {
      erase_from(folder / name, destroyed);
    }
  }
  if (has_found_one) sync_folder(folder);
}

template <class Action>
void refusing_on_failure(const Action& action) {
  try {
    action();
  } catch (const std::runtime_error& error) {
    throw failed(
        "the version is destroyed, but its secret may still be in an old copy of the server's "
        "database: mend the cause in the server's log, and repeat the call",
        error.what());
  }
}

}  // namespace

fs::path replaced_name(const fs::path& file) {
  const std::string base =
      file.string() + std::string(replaced_infix) + utc_time(std::time(nullptr), "%Y%m%dT%H%M%SZ");
  std::string name = base;
  for (int number = 2; fs::exists(name) || fs::exists(name + "-wal"); ++number)
    name = base + '-' + std::to_string(number);
  return name;
}

fs::path draft_name(const fs::path& file, const char* suffix) {
  return file.string() + std::string(draft_infix) + suffix;
}

void erase_beside(const fs::path& file, const keys::KeyRecord& destroyed) {
  refusing_on_failure([&] {
    // They differ if the name is a link.
    for (const fs::path& name :
         std::set{fs::absolute(file), fs::weakly_canonical(fs::absolute(file))})
      erase_in_folder(name, destroyed);
  });
}

void erase_from_moved(const fs::path& file, const keys::KeyRecord& destroyed) {
  erase_beside(file, destroyed);
  refusing_on_failure([&] {
    if (!sql::is_blank(file)) erase_from(file, destroyed);
  });
}

}  // namespace pairgate::store
