// Tables that are partitioned by a number, so that purging one value of it is dropping a table.
#pragma once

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
  const std::string name = partition(table, number);
  database.execute(("CREATE TABLE " + name + " (LIKE " + table + " INCLUDING DEFAULTS);" +
                    "ALTER TABLE " + table + " ATTACH PARTITION " + name + " FOR VALUES IN (" +
                    std::to_string(number) + ')')
                       .c_str());
}

inline void drop_partition(sql::Database& database, const std::string& table, std::int64_t number) {
  if (!has_partition(database, table, number)) return;
  const std::string name = partition(table, number);
  database.execute(
      ("LOCK TABLE ONLY " + table + ", " + name + " NOWAIT; DROP TABLE " + name).c_str());
}

}  // namespace pairgate::postgres
