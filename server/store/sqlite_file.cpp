#include "store/sqlite_file.hpp"

#include <utility>

#include "sqlite/checksums.hpp"
#include "store/anchors.hpp"
#include "store/failures.hpp"
#include "store/schema.hpp"
#include "store/soundness.hpp"

namespace pairgate::store {
namespace {

using sql::Error;

// More than a change to a key writes.
constexpr std::int64_t probe_bytes = std::int64_t{64} * 1024;
// A batch of spends touches a page for each token, so it needs this much cache, and as much log.
constexpr std::int64_t log_limit = std::int64_t{64} << 20;
constexpr const char* replaced = "the database's file was deleted or replaced: restart the server";

}  // namespace

SqliteFile::SqliteFile(const std::filesystem::path& file, const std::filesystem::path& state)
    : file_(std::filesystem::weakly_canonical(std::filesystem::absolute(file))),
      database_(connect()),
      watch_(file_),
      progress_(sql::Dialect::sqlite, state,
                progress_hooks([this](sql::Database&) { return file_.string(); },
                               [this] { ++own_generations_; })),
      log_starts_afresh_(watch_.log_bytes() == 0),
      // A crash may have come between a destruction and erase_traces().
      has_traces_(!log_starts_afresh_) {
  seen_version_ = database_.integer("PRAGMA data_version");
  deal_with_setback();
  look_for_damage();
  look_after_use();
}

sql::Database SqliteFile::connect() const {
  sql::Database database =
      sql::open_database(file_, schema(), sql::Journal::log, sql::BadPage::note);
  const std::int64_t pages = log_limit / database.integer("PRAGMA page_size");
  database.execute("PRAGMA cache_size = " + std::to_string(pages) +
                   "; PRAGMA wal_autocheckpoint = " + std::to_string(pages));
  return database;
}

Scrub::Subject SqliteFile::subject() {
  return {.connect =
              [this] {
                // Another file must not meet this one's log.
                use([&] { require_in_place(); });
                return sql::open_sqlite(file_);
              },
          .write = [this](const auto& action) { use([&] { write([&] { action(database_); }); }); },
          .after_rewrite = [this] { use([] {}); },
          .is_known_damaged =
              [this] {
                const std::scoped_lock lock(mutex_);
                return is_damaged();
              },
          .report_damage =
              [this](const std::string& cause) {
                const std::scoped_lock lock(mutex_);
                note_damage(cause);
              }};
}

void SqliteFile::use(const std::function<void()>& action) {
  const std::scoped_lock lock(mutex_);
  try {
    look_outside();
    action();
  } catch (const Error& error) {
    note(error);
    look_after_use();
    throw refusal_for(error);
  } catch (...) {
    look_after_use();
    throw;
  }
  look_after_use();
}

std::int64_t SqliteFile::generation() {
  return database_.integer("PRAGMA data_version") + own_generations_;
}

void SqliteFile::require_in_place() const {
  if (watch_.is_replaced()) throw Error(Error::Kind::other, replaced);
}

// A program that copies over the files leaves SQLite with a cache of what was there. Another
// process's checkpoint looks the same, and costs only a check.
void SqliteFile::look_outside() {
  const FileWatch::Changes changes = watch_.take_changes();
  if (changes.is_replaced || (!changes.file && !changes.log)) return;
  if (!changes.file) {
    const std::int64_t version = database_.integer("PRAGMA data_version");
    if (std::exchange(seen_version_, version) != version) return;  // another process's commit
  }
  log_starts_afresh_ = log_starts_afresh_ || changes.file;
  doubt();
}

void SqliteFile::doubt() try {
  scrub_.doubt();
  anchors_are_checked_ = false;
  database_.execute("PRAGMA shrink_memory");
} catch (const Error& error) {
  note(error);
}

// What this connection has written is no news.
void SqliteFile::look_after_use() {
  if (const auto page = sql::bad_page(database_)) note_damage(bad_page_cause(*page));
  const bool may_have_checkpointed = std::exchange(may_checkpoint_, false);
  if (!watch_.take_changes().file) return;
  log_starts_afresh_ = true;
  if (!may_have_checkpointed && watch_.log_bytes() < log_limit) doubt();
}

void SqliteFile::check_anchors() {
  if (anchors_are_checked_) return;
  if (!anchors_agree(database_)) {
    progress_.transact(database_, sql::Access::write, [](sql::Database& database) {
      record_setback(database, "the database's file is older than its -wal file");
      reset_anchors(database);
    });
    ++own_generations_;
  }
  anchors_are_checked_ = true;
}

void SqliteFile::deal_with_setback() {
  if (watch_.is_replaced()) return;
  progress_.check(database_);
  check_anchors();
}

void SqliteFile::write(const std::function<void()>& action) {
  require_in_place();
  check_anchors();
  progress::Write change(progress_, database_);
  if (!damage_) {
    if (const auto cause = read_damage_note(file_)) note_damage(*cause);
  }
  action();
  // A bad page that is written again gets a good checksum, so the damage goes on record first.
  if (const auto page = sql::bad_page(database_); page && !damage_) {
    note_damage(bad_page_cause(*page));
    throw Stale();
  }
  if (damage_ && !is_damage_kept_) record_damage(database_, *damage_);
  if (log_starts_afresh_) move_anchor(database_);
  change.commit();
  log_starts_afresh_ = false;
  is_damage_kept_ = is_damaged();
}

void SqliteFile::note(const Error& error) {
  if (error.kind() == Error::Kind::corrupt) {
    note_damage(error.what());
  } else if (error.kind() != Error::Kind::busy) {
    failure_ = error;
  }
}

void SqliteFile::note_damage(const std::string& cause) {
  if (damage_) return;
  damage_ = cause;
  is_damage_kept_ = read_damage_note(file_) || write_damage_note(file_, cause);
}

// Takes up what a backup has found, and what a restore has ended.
void SqliteFile::look_for_damage() {
  if (damage_ && !is_damage_kept_) is_damage_kept_ = write_damage_note(file_, *damage_);
  std::optional<std::string> kept = read_damage_note(file_);
  if (!kept) {
    for (const Setback& each : read_setbacks(database_)) {
      if (each.is_damage) kept = each.cause;
    }
  }
  if (kept) {
    damage_ = damage_.value_or(*kept);
    is_damage_kept_ = true;
  } else if (damage_ && is_damage_kept_ && !watch_.is_replaced()) {
    // A connection remembers its bad page, and a new one counts its versions afresh.
    const std::int64_t next = generation() + 1;
    database_ = connect();
    own_generations_ += next - generation();
    damage_.reset();
    scrub_.doubt();
  }
}

void SqliteFile::record_damage_if_possible() try {
  if (damage_ && !has_damage(database_)) write([&] { record_damage(database_, *damage_); });
} catch (const Error& error) {
  note(error);
}

Condition SqliteFile::condition() {
  Condition found;
  const auto read = [&] {
    look_for_damage();
    deal_with_setback();
    if (!watch_.is_replaced()) record_damage_if_possible();
    found = sql::transact(database_, sql::Access::read, read_condition);
  };
  try {
    use(read);
  } catch (const Refusal&) {
    const std::scoped_lock lock(mutex_);
    if (!damage_) throw;
  }
  const std::scoped_lock lock(mutex_);
  if (damage_) found.add_unrecorded_damage(*damage_);
  found.is_replaced = watch_.is_replaced();
  found.untracked = progress_.problem();
  return found;
}

void SqliteFile::mend() {
  const Scrub::Pause pause(scrub_);
  use([&] {
    look_for_damage();
    if (!damage_) return;
    const std::string cause = *damage_;
    mending([&] {
      write([&] { record_damage(database_, cause); });
      may_checkpoint_ = has_traces_ = true;
      ++own_generations_;
      sql::rewrite_with_checksums(database_);
      mend_ledger([&](const auto& action) { write([&] { action(database_); }); });
    });
    remove_damage_note(file_);
    damage_.reset();
  });
}

void SqliteFile::erase_traces() {
  const Scrub::Pause pause(scrub_);
  use([&] {
    may_checkpoint_ = has_traces_ = true;
    sql::empty_log(database_);
    has_traces_ = false;
  });
}

std::optional<std::string> SqliteFile::problem() {
  try {
    use([&] {
      if (watch_.is_replaced()) return;
      may_checkpoint_ = has_traces_;
      if (has_traces_) has_traces_ = !sql::try_empty_log(database_);
      if (failure_) probe();
    });
  } catch (const Refusal&) {  // NOLINT(bugprone-empty-catch): `failure_` has it
  }
  const std::scoped_lock lock(mutex_);
  if (watch_.is_replaced()) return replaced;
  if (failure_) return std::string("the database cannot be written: ") + failure_->what();
  if (watch_.has_less_room_than(probe_bytes)) return "the database's disk is full";
  return std::nullopt;
}

void SqliteFile::probe() {
  write([&] {
    require_schema(database_);
    database_.execute("DELETE FROM probe");
    database_.run("INSERT INTO probe VALUES (randomblob(?))", probe_bytes);
  });
  failure_.reset();
}

}  // namespace pairgate::store
