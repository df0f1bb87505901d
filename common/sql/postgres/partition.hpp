// Tables that are partitioned by a number, so that purging one value of it is dropping a table.
#pragma once

#include <fmt/format.h>

#include "sql/database.hpp"

namespace pairgate::postgres {

// Statements name the partition itself, so that they lock no other.
inline std::string partition(const std::string& table, std::int64_t number) {
  return table + '_' + std::to_string(number);
}

inline bool has_partition(sql::Database& database, const std::string& table, std::int64_t number) {
  return database.integer("SELECT to_regclass(?) IS NOT NULL", partition(table, number)) != 0;
}

// These two are for a transaction that writes, and must not make it wait for a long reader such as
// pg_dump. PARTITION OF would. The second throws a busy sql::Error instead.
inline void add_partition(sql::Database& database, const std::string& table, std::int64_t number) {
  database.execute(
      fmt::format("CREATE TABLE {1} (LIKE {0} INCLUDING DEFAULTS);ALTER TABLE {0} ATTACH PARTITION "
                  "{1} FOR VALUES IN ({2})",
                  table, partition(table, number), number));
}

inline void drop_partition(sql::Database& database, const std::string& table, std::int64_t number) {
  if (!has_partition(database, table, number)) return;
  database.execute(fmt::format("LOCK TABLE ONLY {0}, {1} NOWAIT; DROP TABLE {1}", table,
                               partition(table, number)));
}

}  // namespace pairgate::postgres
