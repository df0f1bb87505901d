// Long reads, which must neither fill the memory nor keep a server from stopping.
#pragma once

#include <functional>
#include <string>

#include "sql/database.hpp"

namespace pairgate::store {

// Called every few thousand rows. It may throw, to end the work.
using Pulse = std::function<void()>;

// Gives `take` each row of a query that has no parameters. It is for a transaction. Queries that
// share a `name` must have the same columns.
void scan(sql::Database& database, const std::string& name, const std::string& query,
          const Pulse& pulse, const std::function<void(const sql::Statement&)>& take);

[[noreturn]] inline void found_damage(const std::string& what) {
  throw sql::Error(sql::Error::Kind::corrupt, what);
}

}  // namespace pairgate::store
