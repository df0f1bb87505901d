// The toll's databases, which several processes may share: in a data folder, or in PostgreSQL.
#pragma once

#include <algorithm>
#include <atomic>
#include <ctime>
#include <memory>
#include <optional>
#include <vector>

#include "protocol/basics.hpp"
#include "toll_store/journal.hpp"

namespace pairgate::sql {
class Database;
enum class Dialect;
}  // namespace pairgate::sql

namespace pairgate::progress {
class Progress;
}

namespace pairgate::toll::backend {

// One moment of the database, for the store's functions that read.
struct Snapshot {
  sql::Database& database;

  sql::Database* operator->() const { return &database; }
};

// For those that write.
struct Transaction : Snapshot {
  bool has_everything = false;
  Journal* journal = nullptr;  // null if the store keeps none
  // These go to the journal just before the commit.
  std::vector<JournalEntry>* for_journal = nullptr;

  // For a write that finds its scope too narrow: it is rolled back, and run again with everything.
  void need_everything() const;
  // What the action writes is undone if it returns false.
  void attempt(const std::function<bool()>& action) const;
};

enum class Subject {
  account,    // its terms and credit, and its vehicles' units and bills
  toll_case,  // its state and its fine
  reader,     // its health and its queues
  plate,      // its suspicions, and the cases that are opened against it
  token,      // its sightings, and whether it is blocked
  unit,       // which vehicle it is enrolled for
  reference,  // the ledger's entry that has it
  callers,    // all credentials
};

// What a write must have to itself. Whatever it reads and then relies on is either in its scope, or
// is changed only by writes that have everything. Outside its scope, it may only add to a sum.
using Scope = std::vector<std::pair<Subject, std::string>>;
inline const Scope everything;

// Names that differ only in case are one account's.
Scope::value_type on_account(std::string_view name);

// Of a list that is ordered by a number.
struct Page {
  std::int64_t after = -1;
  int size = 0;
};

// SQL's integers are signed, and no stored one is near the top.
inline std::int64_t stored(std::uint64_t number) {
  return static_cast<std::int64_t>(std::min(number, std::uint64_t{1} << 62));
}

class SightingStore;

struct Surroundings {
  std::filesystem::path state{};  // for the marks and the journal; if it is empty, none is kept
  Clock clock = [] { return Seconds{std::time(nullptr)}; };
};

// Safe to share between threads. Its calls, and the functions that take its handles, throw
// sql::Error.
class Store {
 public:
  enum class Use {
    read,
    write,
    long_write,  // its statements may take longer than a request's
  };

  virtual ~Store();

  // Before other threads use it. Does what notice_setbacks() does, and takes up the journal.
  void start();
  // Each second. Begins a recovery if the books or any sightings have gone back in time. A write
  // does that for the books by itself.
  void notice_setbacks();
  // The causes of those that this process has found since the last call.
  std::vector<std::string> take_found_setbacks();
  // Why a setback might go unnoticed.
  std::optional<std::string> progress_problem() const;

  // The action waits for no writer.
  template <class Action>
  auto read(const Action& action) {
    return result_of<Snapshot>(action, [&](const auto& work) { run_read(work); });
  }

  // The action has its scope to itself among all processes' writers. What it writes is on disk when
  // this returns.
  template <class Action>
  auto write(const Scope& scope, const Action& action, Use use = Use::write) {
    return result_of<Transaction>(action, [&](const auto& work) { run_write(scope, use, work); });
  }

  // Is told for how many seconds each write kept all others out. Set it before other threads write.
  std::function<void(double)> time_write = [](double /*seconds*/) {};

  // Set it before other threads write.
  std::unique_ptr<Journal> journal;

  // Leaves no deleted row in the write-ahead log, where that is ours. False if a reader is in the
  // way.
  virtual bool try_to_scrub() = 0;
  // Builds the table afresh, so that nothing is left of what its rows once held.
  virtual void rewrite_vehicles() = 0;

  // These read every page, where the files are ours. `goes_on` may wait, or give false to make them
  // throw.
  virtual void check_book_pages(const std::function<bool()>& goes_on) = 0;
  virtual void check_sighting_pages(const std::function<bool()>& goes_on) = 0;

  // If it has a clock of its own.
  virtual std::optional<Seconds> database_time() = 0;

  virtual void create_sightings(Transaction db, std::uint32_t period) = 0;
  // With `is_timed`, each token is good for one interval only.
  virtual std::shared_ptr<SightingStore> sightings(std::uint32_t period, bool is_timed) = 0;
  // False if a reader is in the way.
  virtual bool try_to_purge_sightings(std::uint32_t period) = 0;

 protected:
  Store(sql::Dialect dialect, Surroundings surroundings);

  const std::filesystem::path& state_folder() const { return surroundings_.state; }
  progress::Progress& progress() { return *progress_; }

 private:
  template <class Handle, class Action, class Run>
  static auto result_of(const Action& action, const Run& run) {
    using Result = std::invoke_result_t<Action, Handle>;
    if constexpr (std::is_void_v<Result>) {
      run(action);
    } else {
      std::unique_ptr<Result> result;
      run([&](Handle db) { result = std::make_unique<Result>(action(db)); });
      return Result(std::move(*result));
    }
  }

  void run_read(const std::function<void(Snapshot)>& action);
  void run_write(const Scope& scope, Use use, const std::function<void(Transaction)>& action);
  void run_journaled(sql::Database& database, bool has_everything,
                     const std::function<void(Transaction)>& action) const;
  bool should_record_time(const Scope& scope) const;
  void run_timed(Transaction db, const std::function<void(Transaction)>& action);
  void keep_journal_whole();
  void record_old_sightings(Transaction db);
  void take_up_journal(sql::Database& database);
  void notice_lost_sightings(std::uint32_t period);
  void note_found(const std::string& cause);

  virtual std::shared_ptr<sql::Database> borrow(Use use) = 0;
  // The same for every copy that is put back where the books are, and for no other.
  virtual std::string place(Snapshot db) const = 0;
  // What has become of them, as "are ...", if they are not all there.
  virtual std::optional<std::string> lost_sightings(Snapshot db, std::uint32_t period) = 0;
  // Goes on with those that are left.
  virtual void accept_sightings(Transaction db, std::uint32_t period) = 0;

  const Surroundings surroundings_;
  std::unique_ptr<progress::Progress> progress_;
  bool has_started_ = false;
  std::atomic<std::int64_t> recorded_milliseconds_ = 0;
  std::mutex finding_;
  std::vector<std::string> found_;
};

}  // namespace pairgate::toll::backend
