// The toll's databases, which several processes may share: in a data folder, or in PostgreSQL.
#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "toll_store/sightings.hpp"

namespace pairgate::toll::backend {

// The books, inside a transaction.
using Books = sql::Database;

// A query that is bound as it is made.
class Rows : public sql::Statement {
 public:
  template <class... Values>
  Rows(Books& books, const char* sql, const Values&... values) : Statement(books, sql) {
    bind(values...);
  }
};

// Safe to share between threads. Calls throw sql::Error.
class Store {
 public:
  virtual ~Store() = default;

  // The action sees one moment, and waits for no writer.
  template <class Action>
  auto read(const Action& action) {
    return sql::transact(*borrow(sql::Access::read), sql::Access::read, action);
  }

  // The action runs alone among all processes' writers. What it writes is on disk when this
  // returns.
  template <class Action>
  auto write(const Action& action) {
    return write_to(*borrow(sql::Access::write), action);
  }

  // The same, for an action whose statements may take longer than a request's.
  template <class Action>
  auto write_at_length(const Action& action) {
    return write_to(*borrow_at_length(), action);
  }

  // Is told for how many seconds each write kept all others out. Set it before other threads write.
  std::function<void(double)> time_write = [](double /*seconds*/) {};

  // Leaves no deleted row in the write-ahead log, where that is ours. False if a reader is in the
  // way.
  virtual bool try_to_scrub() = 0;

  virtual void create_road(Books& books, std::uint32_t period) = 0;
  virtual std::shared_ptr<SightingStore> road(std::uint32_t period, bool is_timed) = 0;
  // False if a reader is in the way.
  virtual bool try_to_purge_road(std::uint32_t period) = 0;

 private:
  struct Turn {
    const Store& store;
    std::optional<std::chrono::steady_clock::time_point> start{};

    ~Turn() {
      if (!start) return;
      store.time_write(
          std::chrono::duration<double>(std::chrono::steady_clock::now() - *start).count());
    }
  };

  template <class Action>
  auto write_to(Books& writer, const Action& action) -> std::invoke_result_t<Action, Books&> {
    Turn turn{*this};
    return sql::transact(writer, sql::Access::write, [&](Books& books) {
      turn.start = std::chrono::steady_clock::now();
      return action(books);
    });
  }

  virtual std::shared_ptr<Books> borrow(sql::Access access) = 0;
  virtual std::shared_ptr<Books> borrow_at_length() { return borrow(sql::Access::write); }
};

// Those whose sightings are kept.
inline std::vector<std::uint32_t> unclosed_periods(Books& books) {
  std::vector<std::uint32_t> periods;
  Rows rows(books, "SELECT period FROM classes EXCEPT SELECT period FROM closed");
  while (rows.next()) periods.push_back(static_cast<std::uint32_t>(rows.integer(0)));
  return periods;
}

}  // namespace pairgate::toll::backend
