// A thin layer over SQL. A connection and its statements are for one thread at a time.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "sql/driver.hpp"

namespace pairgate::sql {

// The text of a statement, as an argument.
struct Text {
  Text(const char* literal) : chars(literal) {}
  Text(const std::string& built) : chars(built.c_str()) {}

  const char* chars;
};

class Statement;

// Commits are synced to disk, and what is deleted is overwritten.
class Database {
 public:
  explicit Database(std::shared_ptr<Driver> driver) : driver_(std::move(driver)) {}
  Database(Database&&) = default;
  Database& operator=(Database&&) = default;

  Driver& driver() const { return *driver_; }
  Dialect dialect() const { return driver_->dialect(); }
  // For the few statements that the two cannot share.
  const char* either(const char* sqlite, const char* postgres) const {
    return dialect() == Dialect::sqlite ? sqlite : postgres;
  }

  // Any number of statements, with no parameters.
  void execute(Text script) { driver_->execute(script.chars); }
  // One statement, with a value for each "?".
  template <class... Values>
  void run(Text sql, const Values&... values);
  // The same, for its rows.
  template <class... Values>
  Statement query(Text sql, const Values&... values);
  // The first column of the first row, which must exist.
  template <class... Values>
  std::int64_t integer(Text sql, const Values&... values);

  // The rows that the last statement inserted, updated or deleted.
  std::int64_t changes() const { return driver_->changes(); }

 private:
  std::shared_ptr<Driver> driver_;
};

class Statement {
 public:
  Statement(Database& database, Text sql) : cursor_(database.driver().prepare(sql.chars)) {}

  // Starts afresh, with a value for each "?": an integer, an enum, text, or bytes.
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
  std::string text(int column) const { return get<std::string>(column); }
  std::vector<std::uint8_t> bytes(int column) const {
    return get<std::vector<std::uint8_t>>(column);
  }
  // Valid until the statement moves on.
  std::span<const std::uint8_t> view(int column) const { return cursor_->view(column); }

  // As a number, an enum, a string, a vector of bytes, or an array of exactly as many.
  template <class Field>
  Field get(int column) const {
    if constexpr (std::is_integral_v<Field> || std::is_enum_v<Field>) {
      return static_cast<Field>(integer(column));
    } else if constexpr (std::is_aggregate_v<Field>) {
      Field array{};
      const auto value = view(column);
      if (value.size() != array.size())
        throw Error(Error::Kind::corrupt, "a value's size is wrong");
      std::copy(value.begin(), value.end(), array.begin());
      return array;
    } else {
      const auto value = view(column);
      return Field(value.begin(), value.end());
    }
  }

  // The first columns, in order.
  template <class... Fields>
  void read(Fields&... fields) const {
    int column = 0;
    ((fields = get<Fields>(column++)), ...);
  }

  // What `make` gives for the next row, if there is one, and for each that is left.
  template <class Make>
  auto first(const Make& make) {
    return next() ? std::optional(make(*this)) : std::nullopt;
  }
  template <class Make>
  auto all(const Make& make) {
    std::vector<decltype(make(*this))> records;
    while (next()) records.push_back(make(*this));
    return records;
  }

 private:
  void set(int position, std::int64_t value) { set_value(position, value); }
  void set(int position, std::string_view value) { set_value(position, value); }
  void set(int position, std::span<const std::uint8_t> value) { set_value(position, value); }
  void set(int position, const Encoded& value) { set_value(position, value); }
  template <class Enum>
    requires std::is_enum_v<Enum>
  void set(int position, Enum value) {
    set_value(position, static_cast<std::int64_t>(value));
  }

  std::unique_ptr<Cursor> cursor_;
};

// For Statement::first() and all(), where a row is one value.
template <class Field>
Field first_column(const Statement& row) {
  return row.get<Field>(0);
}

template <class... Values>
Statement Database::query(Text sql, const Values&... values) {
  Statement rows(*this, sql);
  rows.bind(values...);
  return rows;
}

template <class... Values>
void Database::run(Text sql, const Values&... values) {
  Statement(*this, sql).run(values...);
}

template <class... Values>
std::int64_t Database::integer(Text sql, const Values&... values) {
  Statement row(*this, sql);
  if (!row.bind(values...).next()) throw Error(Error::Kind::other, "a query gave no row");
  return row.integer(0);
}

// Rolled back unless it is committed. A writer takes its lock at once.
class Transaction {
 public:
  using Kind = Access;

  Transaction(Database& database, Kind kind) : driver_(database.driver()) { driver_.begin(kind); }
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
