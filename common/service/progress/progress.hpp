// Notices that a database has gone back in time.
//
// A database has a random id, and counts its commits. After each commit, and before the reply, the
// count is written to a mark in the state folder. So the mark never leads, unless the database has
// lost something: that is a setback. A mark that is missing or unreadable raises no alarm.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>

#include "base/bytes.hpp"
#include "sql/database.hpp"

namespace pairgate::progress {

struct Setback {
  enum class Kind {
    behind,    // it lacks commits that were acknowledged
    backup,    // it is a backup
    failover,  // PostgreSQL has a new timeline, and its replication was not synchronous
  };

  Kind kind;
  std::string cause;  // a clause, such as "the database is a backup"
  bool had_mark;      // whether this state folder knew the database
};

struct Hooks {
  // For a database that has no id yet. If it is from before there were ids, this gives bytes that
  // every earlier copy of it in the same place would give too, and no other database: something
  // random that it has always held, and its canonical path. Otherwise nothing, for a random id.
  std::function<Bytes(sql::Database&)> identify{};
  // Runs in an exclusive transaction, which also lifts the count past the mark. If it throws,
  // nothing changes, and the setback is found again. It may run more than once for one event.
  std::function<void(sql::Database&, const Setback&)> on_setback{};
  // Once that is committed, in the same thread: to log it, and to drop what is held in memory.
  // Another process may be the one that finds a setback, so the hook above must leave a record.
  std::function<void(const Setback&)> after_setback{};
};

class Tracker;

// One for each database in a process. Threads share it, each with a connection of its own, which
// must not be in a transaction. No hook may call it. Failures are sql::Error, or what a hook
// throws.
//
// After PostgreSQL has restarted, been promoted or been given a dump, a write waits until every
// replica that was running has looked for its own commits, or for five seconds. So does
// checked_row(), but that throws after one.
class Progress {
 public:
  // With an empty path, the marks are only kept in memory. It touches nothing yet.
  Progress(sql::Dialect dialect, std::filesystem::path state, Hooks hooks);
  ~Progress();

  // For the start, and then each second. Gives the database its id if it has none, deals with a
  // setback, and syncs the mark. It only reads, unless there is something to record.
  void check(sql::Database& database);

  // For a check before each call. Gives `query`, which has no parameters, at its first row, or
  // nothing if it has none. Any setback is dealt with first. On PostgreSQL it is one round trip.
  std::optional<sql::Statement> checked_row(sql::Database& database, const std::string& query);

  // What check() would find. It changes nothing, and may be called in a writer's transaction.
  std::optional<Setback> find_setback(sql::Database& database);

  // For a replica that stops, so that no other waits for it. It never throws.
  void leave(sql::Database& database) noexcept;

  // Why a setback might go unnoticed, or commits are refused, and what to do. It does no I/O.
  std::optional<std::string> problem() const;

  // As sql::transact(), with a Write unless it only reads.
  template <class Action>
  auto transact(sql::Database& database, sql::Access access, const Action& action);

 private:
  friend class Write;

  std::unique_ptr<Tracker> tracker_;
};

// In place of sql::Transaction, for every write. Any setback is dealt with first, in a transaction
// of its own. On SQLite, a write that changes no row is not counted, and so costs no sync.
class Write {
 public:
  Write(Progress& progress, sql::Database& database, sql::Access access = sql::Access::write);
  Write(const Write&) = delete;
  Write& operator=(const Write&) = delete;
  ~Write();

  // Writes the mark too. A failure to do that is only a problem().
  void commit();

  // What a Tracker notes at the beginning, for the commit.
  struct Ticket {
    Bytes id{};
    std::int64_t count = 0;
    std::int64_t rows_changed = 0;  // on SQLite
    std::size_t lane = 0;           // on PostgreSQL, as is the next
    std::int64_t commits = 0;
  };

 private:
  Tracker& tracker_;
  sql::Database& database_;
  Ticket ticket_;
};

template <class Action>
auto Progress::transact(sql::Database& database, sql::Access access, const Action& action) {
  if (access == sql::Access::read) return sql::transact(database, access, action);
  Write write(*this, database, access);
  if constexpr (std::is_void_v<decltype(action(database))>) {
    action(database);
    write.commit();
  } else {
    auto result = action(database);
    write.commit();
    return result;
  }
}

}  // namespace pairgate::progress
