// SQLite's own connection, for the files of this folder.
#pragma once

#include <sqlite3.h>

#include "sql/database.hpp"

namespace pairgate::sql {

sqlite3* handle_of(Database& database);

// Asks that each page end in so many unused bytes, in the files that the connection makes or
// rewrites. Returns the number before.
inline int reserve_bytes(sqlite3* connection, int count) {
  sqlite3_file_control(connection, "main", SQLITE_FCNTL_RESERVE_BYTES, &count);
  return count;
}

}  // namespace pairgate::sql
