#pragma once

#include <cstdint>
#include <string>

#include "sqlite/sqlite.hpp"

namespace pairgate::bench {

inline constexpr std::int64_t million = 1'000'000;

inline std::string random_digest(const sql::Database& database) {
  return database.either("randomblob(16)", "uuid_send(gen_random_uuid())");
}

// Marks random tokens spent under the first key, but makes no sums. They go in unsorted, which
// leaves the pages as full as real spends would.
inline void add_spent_tokens(sql::Database& database, std::int64_t count) {
  const bool is_sqlite = database.dialect() == sql::Dialect::sqlite;
  if (is_sqlite) database.execute("PRAGMA cache_size = -1048576");
  const std::string random = random_digest(database);
  database.run(
      "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)"
      " INSERT INTO spent SELECT 0, " +
          random + ", " + random + " FROM n",
      count);
  if (is_sqlite) {
    sql::empty_log(database);
  } else {
    database.execute("VACUUM ANALYZE spent");
  }
}

}  // namespace pairgate::bench
