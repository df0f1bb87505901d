#include "toll_store/store.hpp"

#include <absl/cleanup/cleanup.h>

#include <chrono>

#include "base/state_folder.hpp"
#include "progress/position.hpp"
#include "progress/progress.hpp"
#include "protocol/names.hpp"
#include "sql/database.hpp"
#include "telemetry/log.hpp"
#include "toll_store/periods.hpp"
#include "toll_store/setback.hpp"

namespace pairgate::toll::backend {
namespace {

struct ScopeTooNarrow : std::exception {};

}  // namespace

void Transaction::need_everything() const {
  if (!has_everything) throw ScopeTooNarrow();
}

void Transaction::attempt(const std::function<bool()>& action) const {
  database.execute("SAVEPOINT attempt");
  const std::size_t noted = for_journal->size();
  const bool is_kept = action();
  database.execute(is_kept ? "RELEASE attempt" : "ROLLBACK TO attempt; RELEASE attempt");
  if (!is_kept) for_journal->resize(noted);
}

Scope::value_type on_account(std::string_view name) { return {Subject::account, lower_case(name)}; }

Store::Store(sql::Dialect dialect, Surroundings surroundings)
    : surroundings_(std::move(surroundings)) {
  progress::Hooks hooks;
  hooks.identify = [this](sql::Database& database) {
    sql::Statement first(database, "SELECT list_key FROM schedule WHERE position = 1");
    return first.next() ? bytes_of(first.text(0) + place({database})) : Bytes();
  };
  hooks.on_setback = [this](sql::Database& database, const progress::Setback& found) {
    take_up_journal(database);
    run_journaled(database, true, [&](Transaction db) {
      take_setback(db, {Setback::Loss::books, found.cause}, surroundings_.clock());
    });
  };
  hooks.after_setback = [this](const progress::Setback& found) { note_found(found.cause); };
  progress_ = std::make_unique<progress::Progress>(dialect, surroundings_.state, std::move(hooks));
}

Store::~Store() = default;

// It is named by the books' id, which they have only once their progress has been looked at.
void Store::take_up_journal(sql::Database& database) {
  if (has_started_ || journal || surroundings_.state.empty()) return;
  const auto file = Journal::file_in(surroundings_.state, progress::position_of(database).id);
  try {
    make_private_folders(file.parent_path());
    journal = std::make_unique<Journal>(file);
  } catch (const std::exception& error) {
    log(telemetry::Level::error, "the journal cannot be kept", {{"cause", error.what()}});
  }
}

void Store::start() {
  notice_setbacks();
  take_up_journal(*borrow(Use::read));
  has_started_ = true;
  keep_journal_whole();
}

// From now on, if it is not so far.
void Store::keep_journal_whole() {
  const auto needs_stamp = [&](Snapshot db) {
    return db->dialect() == sql::Dialect::sqlite && !has_whole_journal(db, journal.get());
  };
  if (!read(needs_stamp)) return;
  write(everything, [&](Transaction db) {
    db.journal ? adopt_journal(db) : db->run("UPDATE books SET journal = 0");
    record_old_sightings(db);
  });
}

// The first release's books have no record of them.
void Store::record_old_sightings(Transaction db) {
  for (const std::uint32_t period : unclosed_periods(db)) {
    if (db->query("SELECT 1 FROM road WHERE period = ?", period).next()) continue;
    try {
      accept_sightings(db, period);
    } catch (const sql::Error& error) {
      if (error.kind() != sql::Error::Kind::corrupt) throw;  // the check of its pages says so
    }
  }
}

void Store::notice_setbacks() {
  // A recovery's first steps may be long, but a new connection each second would be dear.
  progress_->check(*borrow(has_started_ ? Use::read : Use::long_write));
  for (const std::uint32_t period : read(unclosed_periods)) {
    if (read([&](Snapshot db) { return lost_sightings(db, period); }))
      notice_lost_sightings(period);
  }
  if (has_started_ && journal) keep_journal_whole();
}

// It looks again as a writer, since another process may have closed the period, or have seen to it.
void Store::notice_lost_sightings(std::uint32_t period) {
  const std::string cause = write(everything, [&](Transaction db) -> std::string {
    const auto fate = is_closed(db, period) ? std::nullopt : lost_sightings(db, period);
    if (!fate) return "";
    const Setback setback{Setback::Loss::sightings,
                          "the sightings of period " + std::to_string(period) + ' ' + *fate};
    const Seconds now = surroundings_.clock();
    take_setback(db, setback, now);
    report(db,
           {v1::FINDING_KIND_FOR_OPERATOR, "sightings", period, 1,
            "those that no reader still holds are lost, and a false return of one goes unseen"},
           now);
    accept_sightings(db, period);
    return setback.cause;
  });
  if (!cause.empty()) note_found(cause);
}

void Store::note_found(const std::string& cause) {
  const std::scoped_lock lock(finding_);
  found_.push_back(cause);
}

std::vector<std::string> Store::take_found_setbacks() {
  const std::scoped_lock lock(finding_);
  return std::exchange(found_, {});
}

std::optional<std::string> Store::progress_problem() const { return progress_->problem(); }

// So that a recovery can say from when the operator's changes are lost. A time that is too early
// only lengthens that list, so the writes of units and readers record it once a second.
bool Store::should_record_time(const Scope& scope) const {
  const auto is_operators = [](const Scope::value_type& each) {
    return each.first == Subject::reference || each.first == Subject::callers;
  };
  return scope.empty() || std::ranges::any_of(scope, is_operators) ||
         std::abs(real_milliseconds() - recorded_milliseconds_) >= 1000;
}

void Store::run_timed(Transaction db, const std::function<void(Transaction)>& action) {
  // On SQLite, a write that changes nothing must cost no sync.
  const bool can_tell = db->dialect() == sql::Dialect::sqlite;
  const std::int64_t before = can_tell ? db->integer("SELECT total_changes()") : 0;
  action(db);
  if (can_tell && db->integer("SELECT total_changes()") == before) return;
  recorded_milliseconds_ = real_milliseconds();
  db->run("UPDATE books SET written = ?", recorded_milliseconds_.load());
}

void Store::run_journaled(sql::Database& database, bool has_everything,
                          const std::function<void(Transaction)>& action) const {
  std::vector<JournalEntry> noted;
  action({{database}, has_everything, journal.get(), &noted});
  if (journal && !noted.empty()) journal->add(noted);
}

void Store::run_read(const std::function<void(Snapshot)>& action) {
  const auto database = borrow(Use::read);
  const sql::Transaction moment(*database, sql::Access::read);
  action({*database});
}

// Every write opens here. Each takes the one writers' lock, which covers any scope. For writes to
// run side by side, one with a scope would take that lock shared, and then a lock for each key.
void Store::run_write(const Scope& scope, Use use, const std::function<void(Transaction)>& action) {
  try {
    const auto database = borrow(use);
    progress::Write transaction(*progress_, *database);
    const absl::Cleanup timer = [this, start = std::chrono::steady_clock::now()] {
      time_write(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    };
    run_journaled(*database, scope.empty(), [&](Transaction db) {
      should_record_time(scope) ? run_timed(db, action) : action(db);
    });
    transaction.commit();
  } catch (const ScopeTooNarrow&) {
    run_write(everything, use, action);
  }
}

}  // namespace pairgate::toll::backend
