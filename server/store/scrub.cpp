#include "store/scrub.hpp"

#include <ctime>
#include <utility>
#include <vector>

#include "refusal/refusal.hpp"
#include "sqlite/checksums.hpp"
#include "store/setbacks.hpp"
#include "store/soundness.hpp"
#include "store/spent_sums.hpp"
#include "telemetry/log.hpp"

namespace pairgate::store {
namespace {

using sql::Database;
using std::chrono::steady_clock;

constexpr int rest_for_each_step = 49;
constexpr std::chrono::seconds rest_between_passes{2};
constexpr std::chrono::milliseconds rest_after_failure{250};
// So that others get the store between two of the scrub's writes.
constexpr std::chrono::milliseconds shortest_rest{1};
constexpr int failures_borne = 4;

bool is_file(const Database& database) { return database.dialect() == sql::Dialect::sqlite; }

// A purge may have begun since the keys were listed.
bool is_unclosed(Database& database, std::int64_t key) {
  return database.integer(
             "SELECT count(*) FROM token_keys WHERE position = ? AND standing IN (0, 1)", key) != 0;
}

}  // namespace

Scrub::Pause::Pause(Scrub& scrub) : scrub_(scrub) {
  ++scrub_.pauses_;
  const std::scoped_lock step_has_ended(scrub_.stepping_);
}

Scrub::Pause::~Pause() {
  const std::scoped_lock lock(scrub_.mutex_);
  --scrub_.pauses_;
  scrub_.changed_.notify_all();
}

void Scrub::start() {
  const std::scoped_lock lock(mutex_);
  is_started_ = true;
  clearance_.is_granted = clearance_.is_decided = false;
  thread_ = std::jthread([this](const std::stop_token& token) {
    const std::stop_callback at_the_end(token, [this] { stop(); });
    work();
  });
}

void Scrub::stop() {
  const std::scoped_lock lock(mutex_);
  is_stopping_ = clearance_.is_decided = true;
  changed_.notify_all();
}

void Scrub::doubt() {
  const std::scoped_lock lock(mutex_);
  if (!is_started_) return;
  is_doubted_ = true;
  clearance_.is_decided = is_stopping_.load();
  clearance_.is_granted = false;
  changed_.notify_all();
}

void Scrub::await_clearance(std::chrono::milliseconds patience) {
  if (clearance_.is_decided) return;
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, patience, [this] { return clearance_.is_decided.load(); });
}

std::optional<std::string> Scrub::failure() const {
  const std::scoped_lock lock(mutex_);
  if (failures_ < failures_borne || clearance_.is_granted) return std::nullopt;
  return failure_;
}

void Scrub::begin_pass() {
  const std::scoped_lock lock(mutex_);
  is_doubted_ = false;
}

void Scrub::grant() {
  const std::scoped_lock lock(mutex_);
  failures_ = 0;
  if (is_doubted_) return;
  clearance_.is_decided = clearance_.is_granted = true;
  changed_.notify_all();
}

void Scrub::fail(const std::string& cause) {
  log(telemetry::Level::debug, "the database could not be checked", {{"cause", cause}});
  const std::scoped_lock lock(mutex_);
  failure_ = cause;
  if (++failures_ >= failures_borne) clearance_.is_decided = true;
  changed_.notify_all();
}

void Scrub::work() {
  while (!is_stopping_) {
    begin_pass();
    try {
      attempt();
    } catch (const Abandoned&) {
      continue;
    } catch (const Refusal& refusal) {
      const auto cause = refusal.metadata().find("cause");
      fail(cause == refusal.metadata().end() ? refusal.what() : cause->second);
    } catch (const std::exception& error) {
      fail(error.what());
    }
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, clearance_.is_granted ? rest_between_passes : rest_after_failure,
                      [this] { return is_stopping_ || is_doubted_; });
  }
}

// Known damage needs no clearance to be withheld: every key is then suspended.
void Scrub::attempt() {
  std::optional<Database> database;
  try {
    if (!subject_.is_known_damaged()) {
      step([&] { database = subject_.connect(); });
      // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the step has set it
      pass(*database);
    }
  } catch (const sql::Error& error) {
    if (error.kind() != sql::Error::Kind::corrupt) throw;
    const auto page = database && is_file(*database) ? sql::bad_page(*database) : std::nullopt;
    subject_.report_damage(page ? bad_page_cause(*page) : error.what());
  }
  grant();
}

void Scrub::pass(Database& database) {
  if (is_file(database)) {
    sql::before_each_read(database, [this] { return goes_on(); });
    add_checksums(database);
  }
  bool is_damaged = false;
  bool lacks_sums = false;
  step([&] {
    is_damaged = has_damage(database);
    lacks_sums = has_unsummed(database);
  });
  if (is_damaged) return;
  if (is_file(database)) check_file(database);
  while (lacks_sums) {
    step([&] { subject_.write([&](Database& writer) { lacks_sums = sum_some(writer); }); });
    rest(shortest_rest);
  }
  check_keys(database);
  checked_time_ = std::time(nullptr);
}

// For a file from the first release. It is one transaction, which keeps other writers waiting.
void Scrub::add_checksums(Database& database) {
  if (has_tried_rewrite_) return;
  bool lacks_them = false;
  step([&] { lacks_them = !sql::has_checksums(database); });
  if (lacks_them) {
    log(telemetry::Level::info, "rewriting the database with checksums; redemption waits for that");
    step([&] { sql::check_pages(database); });
    try {
      step([&] { sql::rewrite_with_checksums(database); });
    } catch (const sql::Error& error) {
      if (error.kind() == sql::Error::Kind::corrupt || error.kind() == sql::Error::Kind::busy)
        throw;
      log(telemetry::Level::warning,
          "the database has no checksums yet: free twice its size on its disk, and restart",
          {{"cause", error.what()}});
    }
    subject_.after_rewrite();
    begin_pass();
  }
  has_tried_rewrite_ = true;
}

// A check of the whole file is one statement, which would hold the log back for long. But the rest
// of a pass reads every page of the spent sets that matter, and they are most of the file.
void Scrub::check_file(Database& database) {
  constexpr std::int64_t pages_in_a_step = 4096;
  bool is_small = false;
  step([&] { is_small = database.integer("PRAGMA page_count") <= pages_in_a_step; });
  if (is_small || !clearance_.is_granted) {
    step([&] { sql::check_pages(database); });
    return;
  }
  std::vector<std::string> tables;
  step([&] {
    tables =
        database.query("SELECT name FROM sqlite_schema WHERE type = 'table' AND name <> 'spent'")
            .all(sql::first_column<std::string>);
  });
  for (const std::string& table : tables) {
    step([&] {
      sql::Statement report(database, "PRAGMA quick_check('" + table + "')");
      if (!report.next() || report.text(0) != "ok") found_damage("a table's pages are not sound");
    });
  }
}

void Scrub::check_keys(Database& database) {
  const Pulse pulse = [this] {
    if (!goes_on()) throw Abandoned();
  };
  std::vector<std::int64_t> keys;
  read(database, [&] { keys = check_standings(database); });
  for (const std::int64_t key : keys) {
    for (int bucket = 0; bucket < bucket_count;) {
      read(database, [&] {
        bucket =
            is_unclosed(database, key) ? check_spent(database, key, bucket, pulse) : bucket_count;
      });
    }
  }
  // No meter bears on whether a token was spent.
  grant();
  for (const std::int64_t key : keys) {
    read(database, [&] {
      if (is_unclosed(database, key)) check_meters(database, key, pulse);
    });
  }
}

void Scrub::read(Database& database, const std::function<void()>& action) {
  step([&] {
    const sql::Transaction snapshot(database, sql::Access::read);
    // Another replica has found some, and may have mended it since this snapshot.
    if (has_damage(database)) throw Abandoned();
    action();
  });
}

// An action that is interrupted is run again.
void Scrub::step(const std::function<void()>& action) {
  for (;;) {
    rest({});
    const auto start = steady_clock::now();
    was_interrupted_ = false;
    try {
      const std::scoped_lock lock(stepping_);
      if (!goes_on()) continue;
      action();
    } catch (...) {
      if (was_interrupted_) continue;
      throw;
    }
    if (clearance_.is_granted) rest((steady_clock::now() - start) * rest_for_each_step);
    return;
  }
}

bool Scrub::goes_on() {
  if (is_stopping_ || pauses_ > 0) was_interrupted_ = true;
  return !was_interrupted_;
}

void Scrub::rest(steady_clock::duration time) {
  std::unique_lock lock(mutex_);
  const auto is_over = [this] { return is_stopping_ || is_doubted_; };
  if (time.count() > 0) changed_.wait_for(lock, time, is_over);
  changed_.wait(lock, [&] { return pauses_ == 0 || is_over(); });
  if (is_over()) throw Abandoned();
}

}  // namespace pairgate::store
