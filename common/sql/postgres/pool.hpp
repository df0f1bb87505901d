// Connections to one program's schema in a PostgreSQL database.
#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <vector>

#include "sql/database.hpp"

namespace pairgate::postgres {

// A schema's advisory locks.
enum class Lock {
  writers,   // which sql::Transaction takes
  start,     // replicas take turns at starting
  presence,  // shared by all that run
  charges,
};

struct Schema {
  const char* name;
  std::int32_t application_id;
  // Script i leads from version i to version i + 1. A released script never changes.
  std::span<const char* const> migrations;

  // As the arguments of a function such as pg_advisory_lock.
  std::string lock(Lock which) const {
    return std::to_string(application_id) + ", " + std::to_string(static_cast<int>(which));
  }
};

enum class Purpose {
  requests,   // a statement has 10 s
  checks,     // an answer has 3 s, and the connection shows that a replica runs
  long_work,  // a statement has no limit
};

class Connection;

// Safe to share between threads. It connects when it has to, and so again after a loss.
class Pool {
 public:
  // The schema must outlast it. Throws as check_url() does.
  Pool(std::string url, const Schema& schema, Purpose purpose, std::size_t size);
  ~Pool();

  // The connection comes back when the result is destroyed, which must be before the pool is.
  // Throws sql::Error, also if none is free for five seconds.
  sql::Database borrow();

  template <class Action>
  auto transact(sql::Access access, const Action& action) {
    sql::Database database = borrow();
    return sql::transact(database, access, action);
  }

 private:
  void take_back(std::unique_ptr<Connection> connection);

  const std::string url_;
  const Schema& schema_;
  const Purpose purpose_;

  std::mutex mutex_;
  std::condition_variable freed_;
  std::size_t free_;  // how many more may be lent
  std::vector<std::unique_ptr<Connection>> idle_;
};

// A connection of its own, for long work. The schema must outlast it.
sql::Database open_alone(const std::string& url, const Schema& schema);

}  // namespace pairgate::postgres
