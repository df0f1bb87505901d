// A user's SQLite file, such as a wallet, that threads and processes may share.
#pragma once

#include <exception>
#include <mutex>

#include "base/lock.hpp"
#include "sqlite/durable.hpp"

namespace pairgate::sql {

// The file alone holds every commit. Its failures name it, and have the type that its Kind gives.
class SharedFile {
 public:
  struct Kind {
    Schema schema;
    std::string_view noun;  // such as "wallet"
    std::exception_ptr (*failure)(const std::string& message);
    std::string_view remedy{};  // for damage, as a clause
  };

  template <class Failure>
  static std::exception_ptr fails_with(const std::string& message) {
    return std::make_exception_ptr(Failure(message));
  }

  // With no links in it.
  const std::filesystem::path& path() const { return path_; }

  // Each is one transaction, or part of the one that this thread has open, and returns what
  // `action` does. Nothing else changes the file meanwhile.
  template <class Action>
  std::invoke_result_t<Action> read(const Action& action) {
    return in(Access::read, action);
  }
  template <class Action>
  std::invoke_result_t<Action> write(const Action& action) {
    return in(Access::write, action);
  }

  // The right to talk to a server for this file. A request that its holder finds pending was
  // therefore abandoned. Calls `while_waiting`, which may throw, until it is free.
  FileLock lock(const std::function<void()>& while_waiting) const;

 protected:
  // A file that is missing or empty is made, unless `if_blank` gives a complaint about that.
  SharedFile(std::filesystem::path path, const Kind& kind, const char* if_blank);

  Database& database() { return database_; }

  // As Database's, each in read() or write().
  void run(Text sql, const auto&... values) {
    write([&] { database_.run(sql, values...); });
  }
  std::int64_t integer(Text sql, const auto&... values) {
    return read([&] { return database_.integer(sql, values...); });
  }
  // Gives `take` each row in turn.
  void select(Text sql, const auto& take, const auto&... values) {
    read([&] {
      for (Statement row = database_.query(sql, values...); row.next();) take(row);
    });
  }

 private:
  template <class Action>
  std::invoke_result_t<Action> in(Access access, const Action& action) {
    const std::scoped_lock lock(mutex_);
    if (is_in_transaction_) return action();
    struct Afterwards {
      bool& flag;
      ~Afterwards() { flag = false; }
    } const afterwards{is_in_transaction_};
    is_in_transaction_ = true;
    try {
      return transact(database_, access, [&](Database& /*same*/) { return action(); });
    } catch (const std::exception&) {
      rethrow_named();
    }
  }

  Database open(const char* if_blank);
  // For a handler. What is no failure of the file passes as it is.
  [[noreturn]] void rethrow_named() const;

  const Kind& kind_;
  std::filesystem::path path_;
  std::recursive_mutex mutex_;
  Database database_;
  bool is_in_transaction_ = false;
};

}  // namespace pairgate::sql
