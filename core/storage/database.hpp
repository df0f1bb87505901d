// A thin layer over SQLite. A connection and its statements are for one thread at a time.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

struct sqlite3;
struct sqlite3_stmt;

namespace pairgate::storage {

// What every call here throws when SQLite fails. The message never holds a bound value.
class Error : public std::runtime_error {
 public:
  enum class Kind {
    full,     // the disk, a quota, or the limit on a file's size
    corrupt,  // damaged, or not a database
    busy,     // another connection kept a lock for five seconds
    other,
  };

  Error(Kind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}

  Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

// Commits are synced to disk, and what is deleted is overwritten.
class Database {
 public:
  // Opens a file that exists. Its bytes stay as they are unless something is written.
  explicit Database(const std::filesystem::path& file);
  static Database in_memory();

  // Any number of statements, with no parameters.
  void execute(const char* script);
  // One statement, with a value for each "?".
  template <class... Values>
  void run(const char* sql, const Values&... values);
  // The first column of the first row, which must exist.
  template <class... Values>
  std::int64_t integer(const char* sql, const Values&... values);

  // The rows that the last statement inserted, updated or deleted.
  std::int64_t changes() const;

  // Switches to a write-ahead log, so that readers and a writer do not wait for one another.
  void use_log();
  // Moves the log into the file, and cuts it to nothing: no earlier state of a page is left.
  void empty_log();
  // The same, but false at once if another connection is using the log.
  bool try_empty_log();
  // Reads every page and index.
  void check_integrity();
  // Takes on the contents of `source`, atomically. `before` runs first, while no other connection
  // can write here. If it throws, nothing changes.
  void copy_from(Database& source, const std::function<void()>& before = {});

 private:
  friend class Statement;
  friend class Transaction;

  Database(const char* name, int flags);
  void check(int result) const;

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

class Statement {
 public:
  Statement(Database& database, const char* sql);

  // Starts afresh, with a value for each "?": an integer, text, or bytes.
  template <class... Values>
  Statement& bind(const Values&... values) {
    reset();
    [[maybe_unused]] int position = 0;
    (set(++position, values), ...);
    return *this;
  }

  template <class... Values>
  void run(const Values&... values) {
    bind(values...);
    while (next()) {
    }
  }

  // Moves to the next row, if there is one.
  bool next();

  // Columns count from 0. NULL reads as 0, or as empty.
  std::int64_t integer(int column) const;
  std::string text(int column) const;
  std::vector<std::uint8_t> bytes(int column) const;
  // Valid until the statement moves on.
  std::span<const std::uint8_t> view(int column) const;

 private:
  void reset();
  void set(int position, std::int64_t value);
  void set(int position, std::string_view value);
  void set(int position, std::span<const std::uint8_t> value);

  Database& database_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
};

template <class... Values>
void Database::run(const char* sql, const Values&... values) {
  Statement(*this, sql).run(values...);
}

template <class... Values>
std::int64_t Database::integer(const char* sql, const Values&... values) {
  Statement row(*this, sql);
  if (!row.bind(values...).next()) throw Error(Error::Kind::other, "a query gave no row");
  return row.integer(0);
}

// Rolled back unless it is committed. A reader sees one moment; a writer takes the lock at once.
class Transaction {
 public:
  enum class Kind { read, write };

  Transaction(Database& database, Kind kind);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();

  void commit();

 private:
  Database& database_;
};

}  // namespace pairgate::storage
