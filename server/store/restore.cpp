#include "store/restore.hpp"

#include <array>
#include <memory>
#include <system_error>
#include <utility>

#include "base/files.hpp"
#include "deployment/postgres.hpp"
#include "refusal/refusal.hpp"
#include "sqlite/checksums.hpp"
#include "store/copies.hpp"
#include "store/schema.hpp"
#include "store/setbacks.hpp"
#include "store/soundness.hpp"

namespace pairgate::store {
namespace {

namespace fs = std::filesystem;
using sql::Access;
using sql::Database;

constexpr const char* was_lost = "it was missing or empty";

FileLock lock_for_restore(const fs::path& place) {
  if (auto lock = FileLock::try_lock_file(place.string() + ".restore-lock"))
    return std::move(*lock);
  throw std::runtime_error("another restore is using " + quoted(place) + ": wait for it");
}

// Keeps a database's files under a new name, until it is told that the restore has succeeded.
class KeptFiles {
 public:
  // A link is free, but would follow what a running server writes.
  KeptFiles(const fs::path& file, bool may_link) : name_(replaced_name(file)) {
    try {
      for (const char* suffix : suffixes) keep(file.string() + suffix, suffix, may_link);
    } catch (...) {
      discard();
      throw;
    }
  }
  KeptFiles(const KeptFiles&) = delete;
  KeptFiles& operator=(const KeptFiles&) = delete;
  ~KeptFiles() { discard(); }

  // The first of them, if there is one.
  fs::path release() {
    name_.clear();
    return first_;
  }

 private:
  static constexpr std::array<const char*, 2> suffixes{"", "-wal"};

  void keep(const fs::path& from, const char* suffix, bool may_link) {
    if (sql::is_blank(from)) return;
    const fs::path to = name_.string() + suffix;
    std::error_code failure;
    if (may_link) fs::create_hard_link(from, to, failure);
    if (!may_link || failure) fs::copy_file(from, to);
    sync_if_possible(to);
    if (first_.empty()) first_ = to;
  }

  void discard() const {
    if (name_.empty()) return;
    std::error_code ignored;
    for (const char* suffix : suffixes) fs::remove(name_.string() + suffix, ignored);
  }

  fs::path name_;
  fs::path first_;
};

// Then the file alone is the database, so that one rename replaces it. If it cannot be read, the
// log has given the draft nothing either.
void fold_log(const fs::path& file) {
  if (sql::is_blank(file) || sql::is_blank(file.string() + "-wal")) return;
  try {
    Database damaged = sql::open_for_salvage(file, sql::BadPage::note);
    sql::empty_log(damaged);
  } catch (const sql::Error& error) {
    if (error.kind() != sql::Error::Kind::corrupt) throw;
  }
}

template <class Erase>
void erase_destroyed(Restored& restored, const Erase& erase) {
  try {
    for (const keys::KeyRecord& key : restored.merged.keys.changes.destroyed) erase(key);
  } catch (const Refusal& refusal) {
    restored.unerased = refusal.metadata().at("cause");
  } catch (const sql::Error& error) {
    restored.unerased = error.what();
  }
}

}  // namespace

Backup::Backup(const fs::path& file, const fs::path& place)
    : place_(place), alone_(lock_for_restore(place)), migrated_(draft_name(place, "-backup")) {
  naming_file("restore", file, [&] {
    if (std::error_code missing; fs::equivalent(file, place, missing))
      throw sql::WrongSchema("it is the database itself");
    Database opened = open_existing(file);
    sql::check_pages(opened);
    if (sql::schema_version(opened, schema()) == schema().migrations.size()) {
      contents_ = std::move(opened);
      transact(*contents_, Access::read, check_whole);
    } else {
      sql::check_integrity(opened);
      sql::back_up(opened, migrated_.name());
      migrated_.open(schema().migrations.size());
    }
  });
}

std::optional<keys::Seal> Backup::seal() { return read_seal(contents()); }

void Backup::unlock(const keys::WrappingKey& key) {
  sealer_ = std::make_shared<const keys::Sealer>(key, seal());
  key_ = &key;
}

Merged Backup::merge_in_place(Database& database, MergeTarget target) {
  if (!target.flaw) {
    target.flaw = transact(database, Access::read,
                           [&](Database& live) { return find_flaw(live, contents()); });
  }
  return transact(database, Access::write,
                  [&](Database& live) { return merge_into(live, target, source()); });
}

Restored Backup::rebuild(const fs::path& file, MergeTarget target) {
  target.is_kept = true;
  DraftDatabase draft(draft_name(file));
  Restored restored;
  const auto fill = [&] {
    salvage(file, draft);
    restored.merged = transact(draft.open(schema().migrations.size()), Access::write,
                               [&](Database& made) { return merge_into(made, target, source()); });
  };
  if (!target.is_served) {
    fill();
    draft.finish();
    fold_log(file);
    KeptFiles old(file, /*may_link=*/true);
    // From here on it may be all that is left of the log.
    restored.kept = old.release();
    draft.replace(file);
    return restored;
  }
  // Before it is opened, since closing a file drops this process's locks on it.
  KeptFiles old(file, /*may_link=*/false);
  try {
    Database live = sql::open_for_salvage(file, sql::BadPage::note);
    const std::int64_t version = live.integer("PRAGMA user_version");
    if (version != std::ssize(schema().migrations))
      throw sql::Error(sql::Error::Kind::corrupt, "its version is not this release's");
    // It is read under the write lock, so it misses no acknowledged change.
    sql::replace_contents(live, draft.open(version), fill);
  } catch (const sql::Error& error) {
    if (error.kind() != sql::Error::Kind::corrupt) throw;
    throw sql::WrongSchema("it is too damaged to mend while it is served: stop the server first");
  }
  restored.kept = old.release();
  return restored;
}

Restored Backup::restore_to_sqlite(MergeTarget target) {
  const sql::Transaction still(contents(), Access::read);
  const fs::path file = fs::weakly_canonical(fs::absolute(place_));
  Restored restored = naming_file("restore over", place_, [&] {
    if (sql::is_blank(file)) {
      if (target.is_served) throw sql::WrongSchema("it is missing, so stop the server first");
      target.flaw = was_lost;
      return rebuild(file, target);
    }
    if (const auto damage = damage_in(file)) {
      target.flaw = "it was damaged: " + *damage;
      return rebuild(file, target);
    }
    if (const auto note = read_damage_note(place_)) target.flaw = "it was damaged: " + *note;
    try {
      Database database = sql::open_database(file, schema());
      return Restored{merge_in_place(database, target)};
    } catch (const LockedOut&) {
      if (target.is_served) throw;
    }
    target.flaw = "its keys were not sealed under this wrapping key";
    return rebuild(file, target);
  });
  // A note that came too late for the merge stays, for the server.
  if (target.flaw) remove_damage_note(place_);
  erase_destroyed(restored, [&](const keys::KeyRecord& key) {
    erase_beside(place_, key);
    Database database = sql::open_sqlite(file);
    sql::empty_log(database);
  });
  return restored;
}

Restored Backup::restore_to_postgres(const std::string& url, const fs::path& data_folder,
                                     MergeTarget target) {
  const sql::Transaction still(contents(), Access::read);
  const postgres::Schema& ours = postgres_schema();
  Restored restored;
  postgres::naming_database("restore into", [&] {
    Database database = postgres::open_alone(url, ours);
    if (postgres::schema_version(database, ours) == 0) {
      target.flaw = was_lost;
      postgres::fill_new(url, ours, data_folder, [&](Database& made) {
        restored.merged = merge_into(made, target, source());
      });
      return;
    }
    // It migrates the schema, and keeps replicas from starting meanwhile.
    const postgres::Start start(url, ours, data_folder, place_);
    target.is_served = transact(database, Access::read, has_replicas);
    restored.merged = merge_in_place(database, target);
  });
  erase_destroyed(restored, [&](const keys::KeyRecord& key) { erase_from_moved(place_, key); });
  return restored;
}

}  // namespace pairgate::store
