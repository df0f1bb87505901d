#include "store/backup.hpp"

#include <fmt/format.h>

#include <memory>

#include "base/files.hpp"
#include "deployment/postgres.hpp"
#include "keys/listing.hpp"
#include "keys/reseal.hpp"
#include "progress/position.hpp"
#include "refusal/refusal.hpp"
#include "sqlite/checksums.hpp"
#include "store/anchors.hpp"
#include "store/schema.hpp"
#include "store/setbacks.hpp"
#include "store/soundness.hpp"
#include "store/sqlite_file.hpp"
#include "store/transfer.hpp"

namespace pairgate::store {
namespace {

namespace fs = std::filesystem;
using sql::Database;

void require_new(const fs::path& backup) {
  if (!fs::exists(fs::symlink_status(backup))) return;
  throw std::invalid_argument('"' + backup.string() + "\" exists already: name a new file");
}

[[noreturn]] void refuse_damaged(const std::string& cause, const char* other_remedy = "") {
  throw std::runtime_error("no backup was made, since the database is damaged: " + cause +
                           ". Mend it with `pairgated restore` and the last backup" + other_remedy);
}

bool has_signed_list(const keys::Contents& contents) {
  Bytes list_key;
  for (const keys::KeyRecord& key : contents.keys) {
    if (key.name == keys::list_key_name && !key.versions.empty())
      list_key = key.versions[0].public_key;
  }
  try {
    keys::extend(token_list::KeyList(list_key), contents.list);
    return true;
  } catch (const Refusal&) {
    return false;
  }
}

// Returns whether the wrapping key opened them. A server finds these faults by itself.
bool check_keys(Database& copy, const std::optional<keys::WrappingKey>& key) {
  const keys::Contents contents = read_keys(copy);
  if (!contents.seal) refuse_damaged("it has no record of how the keys are sealed");
  if (!has_signed_list(contents)) refuse_damaged("the list of token keys is corrupt");
  if (!key) return false;
  keys::StoredKey::SealerPtr sealer;
  try {
    sealer = std::make_shared<const keys::Sealer>(*key, contents.seal);
  } catch (const keys::WrongWrappingKey&) {
    return false;
  } catch (const std::invalid_argument&) {
    refuse_damaged("the record of how the keys are sealed is malformed");
  }
  if (const auto faults = keys::find_faults(contents, sealer); !faults.empty()) {
    const auto& [name, version] = faults[0];
    if (!keys::is_key_name(name)) refuse_damaged("a key's record is corrupt");
    refuse_damaged(fmt::format("version {} of {} is corrupt", version, keys::about(name)),
                   ", or destroy that version");
  }
  return true;
}

// What is checked is the very state that is kept.
BackedUp finish_copy(Database& copy, const std::optional<keys::WrappingKey>& key) {
  return transact(copy, sql::Access::write, [&](Database& whole) {
    check_whole(whole);
    read_callers(whole);
    progress::flag_as_backup(whole);
    return BackedUp{tally_of(whole), check_keys(whole, key)};
  });
}

// `tell` makes the server notice damage.
template <class Copy, class Tell>
void copy_or_tell(const Copy& copy, const Tell& tell) {
  try {
    copy();
  } catch (const sql::Error& error) {
    if (error.kind() != sql::Error::Kind::corrupt) throw;
    tell(error.what());
    refuse_damaged(error.what());
  }
}

}  // namespace

Tally tally_of(Database& database) {
  return {static_cast<std::size_t>(
              database.integer("SELECT count(*) FROM keys WHERE name <> ?", keys::list_key_name)),
          static_cast<std::size_t>(database.integer("SELECT count(*) FROM callers"))};
}

Database open_existing(const fs::path& file) {
  if (!fs::is_regular_file(file)) throw sql::WrongSchema("there is no such file");
  Database database = sql::open_sqlite(file);
  if (sql::schema_version(database, schema()) == 0) throw sql::WrongSchema("it is empty");
  return database;
}

BackedUp back_up(const fs::path& database, const fs::path& backup,
                 const std::optional<keys::WrappingKey>& key) {
  require_new(backup);
  postgres::refuse_if_moved(database);
  BackedUp made;
  const auto copy = [&] {
    Database source = open_existing(database);
    sql::check_pages(source);
    sql::check_integrity(source);
    sql::back_up(source, backup, [&](Database& draft) {
      sql::migrate(draft, schema());
      made = finish_copy(draft, key);
    });
  };
  const std::string verb = "copy " + quoted(database) + " to";
  naming_file(verb.c_str(), backup, [&] {
    try {
      copy_or_tell(copy, [&](const std::string& cause) { write_damage_note(database, cause); });
    } catch (const sql::WrongSchema& error) {
      throw std::invalid_argument("cannot read " + quoted(database) + ": " + error.what());
    }
  });
  return made;
}

BackedUp back_up_postgres(const std::string& url, const fs::path& backup,
                          const std::optional<keys::WrappingKey>& key) {
  require_new(backup);
  Database empty = sql::sqlite_in_memory();
  sql::migrate(empty, schema());
  BackedUp made;
  const auto copy = [&] {
    sql::back_up(empty, backup, [&](Database& draft) {
      copy_from_postgres(url, draft);
      made = finish_copy(draft, key);
    });
  };
  const auto tell = [&](const std::string& cause) {
    Database source = postgres::open_existing(url, postgres_schema());
    transact(source, sql::Access::write, [&](Database& live) { record_damage(live, cause); });
  };
  postgres::naming_database("back up", [&] { copy_or_tell(copy, tell); });
  return made;
}

std::uint64_t move_to_postgres(const fs::path& database, const std::string& url,
                               const fs::path& data_folder, const fs::path& state) {
  Database source = naming_file("read", database, [&] {
    Database opened = open_existing(database);
    sql::check_pages(opened);
    sql::check_integrity(opened);
    sql::migrate(opened, schema());
    transact(opened, sql::Access::read, check_whole);
    // Setbacks that show only in this file, at this path, go on record before it leaves. The rest
    // are left to the replica, as an earlier move may have raised the mark.
    if (progress::position_of(opened).id.empty() || !anchors_agree(opened))
      const SqliteFile checked(database, state);
    return opened;
  });
  std::uint64_t rows = 0;
  postgres::leave_behind(database, [&] { rows = copy_to_postgres(source, url, data_folder); });
  return rows;
}

}  // namespace pairgate::store
