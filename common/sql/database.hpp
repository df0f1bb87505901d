// A thin layer over SQL. A connection and its statements are for one thread at a time.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "sql/driver.hpp"

namespace pairgate::sql {

// Commits are synced to disk, and what is deleted is overwritten.
class Database {
 public:
  // Opens an SQLite file that exists. Its bytes stay as they are unless something is written.
  explicit Database(const std::filesystem::path& file);
  static Database in_memory();
  explicit Database(std::shared_ptr<Driver> driver) : driver_(std::move(driver)) {}
  Database(Database&&) = default;
  Database& operator=(Database&&) = default;

  Dialect dialect() const { return driver_->dialect(); }
  // For the few statements that the two cannot share.
  const char* either(const char* sqlite, const char* postgres) const {
    return dialect() == Dialect::sqlite ? sqlite : postgres;
  }

  // Any number of statements, with no parameters.
  void execute(const char* script) { driver_->execute(script); }
  // One statement, with a value for each "?".
  template <class... Values>
  void run(const char* sql, const Values&... values);
  // The first column of the first row, which must exist.
  template <class... Values>
  std::int64_t integer(const char* sql, const Values&... values);

  // The rows that the last statement inserted, updated or deleted.
  std::int64_t changes() const { return driver_->changes(); }

  // The rest is for SQLite alone.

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

  std::shared_ptr<Driver> driver_;
};

class Statement {
 public:
  Statement(Database& database, const char* sql) : cursor_(database.driver_->prepare(sql)) {}

  // Starts afresh, with a value for each "?": an integer, text, or bytes.
  template <class... Values>
  Statement& bind(const Values&... values) {
    cursor_->restart();
    [[maybe_unused]] int position = 0;
    (set(++position, values), ...);
    return *this;
  }

  // After bind(), for values whose number is not fixed. Positions count from 1.
  void set_value(int position, const Value& value) { cursor_->set(position, value); }

  template <class... Values>
  void run(const Values&... values) {
    bind(values...);
    while (next()) {
    }
  }

  // Moves to the next row, if there is one. PostgreSQL sends them all at once, so give a LIMIT.
  bool next() { return cursor_->next(); }

  // Columns count from 0. NULL reads as 0, or as empty, and an integer's text is its digits.
  bool is_null(int column) const { return cursor_->is_null(column); }
  std::int64_t integer(int column) const { return cursor_->integer(column); }
  std::string text(int column) const { return copy_of<std::string>(column); }
  std::vector<std::uint8_t> bytes(int column) const {
    return copy_of<std::vector<std::uint8_t>>(column);
  }
  // Valid until the statement moves on.
  std::span<const std::uint8_t> view(int column) const { return cursor_->view(column); }

 private:
  void set(int position, std::int64_t value) { set_value(position, value); }
  void set(int position, std::string_view value) { set_value(position, value); }
  void set(int position, std::span<const std::uint8_t> value) { set_value(position, value); }
  void set(int position, const Encoded& value) { set_value(position, value); }

  template <class Copy>
  Copy copy_of(int column) const {
    const auto value = view(column);
    return {value.begin(), value.end()};
  }

  std::unique_ptr<Cursor> cursor_;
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

// Rolled back unless it is committed. A writer takes its lock at once.
class Transaction {
 public:
  using Kind = Access;

  Transaction(Database& database, Kind kind) : driver_(*database.driver_) { driver_.begin(kind); }
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction() { driver_.roll_back(); }

  void commit() { driver_.commit(); }

 private:
  Driver& driver_;
};

// Returns what the action returns, once that is committed.
template <class Action>
auto transact(Database& database, Access access, const Action& action) {
  Transaction transaction(database, access);
  const auto finish = [&] {
    if (access != Access::read) transaction.commit();
  };
  if constexpr (std::is_void_v<decltype(action(database))>) {
    action(database);
    finish();
  } else {
    auto result = action(database);
    finish();
    return result;
  }
}

}  // namespace pairgate::sql
