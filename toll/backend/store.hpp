// A data folder's databases, which several processes may share.
#pragma once

#include <map>
#include <memory>
#include <type_traits>

#include "backend/road.hpp"

namespace pairgate::toll::backend {

// books.db, inside a transaction.
using Books = storage::Database;

// A query that is bound as it is made.
class Rows : public storage::Statement {
 public:
  template <class... Values>
  Rows(Books& books, const char* sql, const Values&... values) : Statement(books, sql) {
    bind(values...);
  }
};

// Safe to share between threads. Calls throw storage::Error.
class Store {
 public:
  // Makes what a new folder lacks. Throws std::invalid_argument if the books cannot be used.
  explicit Store(std::filesystem::path folder);

  // The action sees one moment, and waits for no writer.
  template <class Action>
  auto read(const Action& action) {
    const auto books = borrow();
    const storage::Transaction moment(*books, storage::Transaction::Kind::read);
    return action(*books);
  }

  // What the action writes is on disk when this returns, unless it throws.
  template <class Action>
  auto write(const Action& action) {
    const std::scoped_lock lock(writing_);
    storage::Transaction change(writer_, storage::Transaction::Kind::write);
    if constexpr (std::is_void_v<decltype(action(writer_))>) {
      action(writer_);
      change.commit();
    } else {
      auto result = action(writer_);
      change.commit();
      return result;
    }
  }

  // Leaves no deleted row in the write-ahead log. False if a reader is in the way.
  bool try_to_scrub();

  void create_road(std::uint32_t period);
  std::shared_ptr<Road> road(std::uint32_t period, bool is_timed);
  void purge_road(std::uint32_t period);

  // Writes a new data folder, while servers run. Throws std::invalid_argument if it exists.
  void back_up(const std::filesystem::path& target);

 private:
  std::shared_ptr<Books> borrow();
  std::filesystem::path road_file(std::uint32_t period) const;

  std::filesystem::path folder_;
  std::mutex writing_;
  Books writer_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Books>> idle_;
  std::map<std::uint32_t, std::shared_ptr<Road>> roads_;
};

}  // namespace pairgate::toll::backend
