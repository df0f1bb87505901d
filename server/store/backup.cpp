#include "store/backup.hpp"

#include <ctime>
#include <functional>

#include "base/files.hpp"
#include "base/time.hpp"
#include "deployment/postgres.hpp"
#include "keys/listing.hpp"
#include "keys/reseal.hpp"
#include "refusal/refusal.hpp"
#include "store/caller_tables.hpp"
#include "store/schema.hpp"
#include "store/transfer.hpp"

namespace pairgate::store {
namespace {

namespace fs = std::filesystem;
using sql::Database;

Database open_existing(const fs::path& file) {
  if (!fs::is_regular_file(file)) throw sql::WrongSchema("there is no such file");
  Database database = sql::open_sqlite(file);
  if (sql::schema_version(database, schema()) == 0) throw sql::WrongSchema("it is empty");
  return database;
}

Tally tally_of(Database& database) {
  return {static_cast<std::size_t>(
              database.integer("SELECT count(*) FROM keys WHERE name <> ?", keys::list_key_name)),
          static_cast<std::size_t>(database.integer("SELECT count(*) FROM callers"))};
}

bool is_damaged(const fs::path& file) {
  try {
    Database database = sql::open_sqlite(file);
    sql::schema_version(database, schema());
    sql::check_integrity(database);
    return false;
  } catch (const sql::Error& error) {
    if (error.kind() != sql::Error::Kind::corrupt) throw;
    return true;
  }
}

fs::path dated_name(const fs::path& file) {
  const std::string base =
      file.string() + ".replaced-" + utc_time(std::time(nullptr), "%Y%m%dT%H%M%SZ");
  std::string name = base;
  for (int number = 2; fs::exists(name); ++number) name = base + '-' + std::to_string(number);
  return name;
}

// The copy that is kept is made under the write lock, so it misses no acknowledged change.
fs::path overwrite(const fs::path& file, Database& contents,
                   const std::function<void(Database&)>& check) {
  Database target = sql::open_database(file, schema());
  fs::path kept = dated_name(file);
  sql::replace_contents(target, contents, [&] {
    Database current = sql::open_sqlite(file);
    check(current);
    sql::back_up(current, kept, suspend_redemption);
  });
  return kept;
}

// No other version may take a listed one's window, so without its secret nothing would be issued
// then. One that is damaged, or under another seal, stays lost with those after it.
void keep_token_secrets(Database& replaced, Database& contents,
                        const keys::StoredKey::SealerPtr& sealer, const token_list::KeyList& list) {
  for (keys::KeyRecord& record : read_keys(replaced).keys) {
    if (list.versions(record.name).empty()) continue;
    const keys::StoredKey key = with_stack_wiped([&] { return keys::StoredKey(record, sealer); });
    std::vector<std::uint32_t> newer;
    const std::int64_t held = contents.integer(
        "SELECT coalesce(max(version_count), 0) FROM keys WHERE name = ?", record.name);
    for (const keys::Version& version : key.key().versions) {
      if (version.number <= held) continue;
      if (version.state == KeyState::corrupt) break;
      newer.push_back(version.number);
    }
    if (newer.empty()) continue;
    record = key.record();
    record.version_count = newer.back();
    write_key(contents, record, newer);
  }
}

void require_new(const fs::path& backup) {
  if (!fs::exists(fs::symlink_status(backup))) return;
  throw std::invalid_argument('"' + backup.string() + "\" exists already: name a new file");
}

}  // namespace

Tally back_up(const fs::path& database, const fs::path& backup) {
  require_new(backup);
  postgres::refuse_if_moved(database);
  Database source = naming_file("read", database, [&] { return open_existing(database); });
  const std::string verb = "copy \"" + database.string() + "\" to";
  return naming_file(verb.c_str(), backup, [&] {
    sql::back_up(source, backup, suspend_redemption);
    Database copy = sql::open_sqlite(backup);
    return tally_of(copy);
  });
}

Tally back_up_postgres(const std::string& url, const fs::path& backup) {
  require_new(backup);
  Database empty = sql::sqlite_in_memory();
  sql::migrate(empty, schema());
  Tally tally;
  postgres::naming_database("back up", [&] {
    sql::back_up(empty, backup, [&](Database& copy) {
      copy_from_postgres(url, copy);
      suspend_redemption(copy);
      tally = tally_of(copy);
    });
  });
  return tally;
}

std::uint64_t move_to_postgres(const fs::path& database, const std::string& url,
                               const fs::path& data_folder) {
  Database source = naming_file("read", database, [&] {
    Database opened = open_existing(database);
    sql::check_integrity(opened);
    sql::migrate(opened, schema());
    return opened;
  });
  std::uint64_t rows = 0;
  postgres::leave_behind(database, [&] { rows = copy_to_postgres(source, url, data_folder); });
  return rows;
}

Backup::Backup(const fs::path& file) : contents_(sql::sqlite_in_memory()) {
  naming_file("restore", file, [&] {
    Database source = open_existing(file);
    sql::check_integrity(source);
    sql::replace_contents(contents_, source);
    sql::migrate(contents_, schema());
    suspend_redemption(contents_);
    read_callers(contents_);  // the server could not start if this fails
  });
}

Tally Backup::tally() {
  Tally tally = tally_of(contents_);
  for (const auto& [key, standing] : read_standings(contents_))
    tally.suspended += standing == keys::Standing::suspended ? 1 : 0;
  return tally;
}

std::optional<keys::Seal> Backup::seal() { return read_seal(contents_); }

void Backup::keep_list_of(Database& replaced) {
  sql::Statement list_key(contents_, "SELECT public_key FROM versions WHERE name = ?");
  if (!list_key.bind(keys::list_key_name).next()) return;
  const token_list::KeyList empty(list_key.bytes(0));
  list_key.bind(keys::list_key_name);  // ends the read
  try {
    const keys::Listing whole =
        keys::extend(*keys::extend(empty, read_list(contents_)).list, read_list(replaced));
    append_to_list(contents_, whole.appended, keys::Standing::suspended);
    keep_token_secrets(replaced, contents_, sealer_, *whole.list);
  } catch (const Refusal&) {  // NOLINT(bugprone-empty-catch): it is another server's, or damaged
  }
}

std::size_t Backup::unlock(const keys::WrappingKey& key) {
  sealer_ = std::make_shared<keys::Sealer>(key, read_seal(contents_));
  return keys::find_faults(read_keys(contents_), sealer_).size();
}

void Backup::reseal(const keys::WrappingKey& key) {
  const auto sealer = std::make_shared<const keys::Sealer>(key);
  sql::Transaction change(contents_, sql::Transaction::Kind::write);
  write_keys(contents_, keys::resealed(read_keys(contents_), sealer_, *sealer));
  reseal_callers(contents_, *sealer_, *sealer);
  change.commit();
  sealer_ = sealer;
}

void Backup::restore_to_postgres(const std::string& url, const fs::path& data_folder) {
  postgres::naming_database("fill", [&] { copy_to_postgres(contents_, url, data_folder); });
}

fs::path Backup::restore_online(const fs::path& database, const keys::WrappingKey& key) {
  return naming_file("restore over", database, [&] {
    if (sql::is_blank(database) || is_damaged(database)) {
      throw sql::WrongSchema("it is missing or damaged, so stop the server first");
    }
    return overwrite(database, contents_, [&](Database& current) {
      try {
        const keys::Sealer opens(key, read_seal(current));
      } catch (const std::invalid_argument&) {
        throw sql::WrongSchema("the running server has another wrapping key than the one in " +
                               key.source() + ": give the server's, or stop it first");
      }
      keep_list_of(current);
    });
  });
}

fs::path Backup::restore_offline(const fs::path& database) {
  return naming_file("restore over", database, [&] {
    const fs::path file = fs::weakly_canonical(database);
    if (!sql::is_blank(file) && !is_damaged(file))
      return overwrite(file, contents_, [&](Database& current) { keep_list_of(current); });

    // The new file is made first, so that a full disk changes nothing.
    const fs::path fresh = file.string() + ".restoring";
    fs::remove(fresh);
    sql::back_up(contents_, fresh);
    fs::path kept;
    const fs::path aside = dated_name(file);
    // A log that stayed would be taken for the new file's.
    for (const char* suffix : sql::file_suffixes) {
      if (!fs::exists(file.string() + suffix)) continue;
      fs::rename(file.string() + suffix, aside.string() + suffix);
      if (kept.empty()) kept = aside.string() + suffix;
    }
    sync_folder(file.parent_path());
    fs::rename(fresh, file);
    sync_folder(file.parent_path());
    return kept;
  });
}

}  // namespace pairgate::store
