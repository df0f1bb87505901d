#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>
#include <string>

#include "progress/progress.hpp"
#include "store/file_watch.hpp"
#include "store/scrub.hpp"
#include "store/setbacks.hpp"

namespace pairgate::store {

// pairgated's SQLite file, with the guards against its going back in time, being damaged, or being
// changed behind SQLite's back. Safe to share between threads. Calls throw Refusal.
class SqliteFile {
 public:
  // Throws sql::Error or sql::WrongSchema.
  SqliteFile(const std::filesystem::path& file, const std::filesystem::path& state);

  // Runs the action while no other thread uses the file.
  void use(const std::function<void()>& action);

  // These are for such an action, and throw sql::Error.
  sql::Database& database() { return database_; }
  // It changes when another process commits, and whenever else the memory may be out of step.
  std::int64_t generation();
  // Runs the action in a transaction. Throws Stale if that met new damage, and may be repeated.
  void write(const std::function<void()>& action);
  void deal_with_setback();
  void require_in_place() const;
  bool is_damaged() const { return damage_.has_value(); }
  // After another process has written, since that may have been a repair.
  void forget_failure() { failure_.reset(); }

  // As Store's.
  void erase_traces();
  std::optional<std::string> problem();
  Condition condition();
  Scrub& scrub() { return scrub_; }

  // Accepts a damaged file as it is, and makes it agree with itself. The keys stay suspended.
  void mend();

 private:
  sql::Database connect() const;
  Scrub::Subject subject();
  void look_outside();
  void look_after_use();
  void doubt();
  void check_anchors();
  void look_for_damage();
  void note_damage(const std::string& cause);
  void note(const sql::Error& error);
  void record_damage_if_possible();
  void probe();

  const std::filesystem::path file_;
  std::mutex mutex_;
  sql::Database database_;
  FileWatch watch_;
  progress::Progress progress_;

  std::int64_t own_generations_ = 0;
  std::int64_t seen_version_ = 0;  // SQLite's data_version at the last look
  bool may_checkpoint_ = false;    // in this use, however short the log is
  bool log_starts_afresh_;
  bool anchors_are_checked_ = false;
  bool has_traces_;
  std::optional<sql::Error> failure_;

  std::optional<std::string> damage_;
  bool is_damage_kept_ = false;  // on disk, in a note or in the database

  // Last, so that its thread ends first.
  Scrub scrub_{subject()};
};

}  // namespace pairgate::store
