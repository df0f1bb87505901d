// Ties an SQLite file to its log. SQLite lays a log over any file, so if an older file is put under
// it, the count of commits is the log's, and what came between the two is lost.
//
// Two rows, each on a page of its own, hold consecutive numbers. The first commit after a
// checkpoint raises the lower past the other. So the log has one of them, and only the file that
// belongs under it has the other. The calls are for use inside a transaction.
#pragma once

#include "sql/database.hpp"

namespace pairgate::store {

inline bool anchors_agree(sql::Database& database) {
  return database.integer("SELECT count(*) = 0 OR max(number) - min(number) = 1 FROM anchors") != 0;
}

inline void reset_anchors(sql::Database& database) {
  database.execute(
      "DELETE FROM anchors;"
      "INSERT INTO anchors VALUES (0, 0, zeroblob(3000)), (1, 1, zeroblob(3000))");
}

inline void move_anchor(sql::Database& database) {
  database.run(
      "UPDATE anchors SET number = number + 2"
      " WHERE side = (SELECT side FROM anchors ORDER BY number LIMIT 1)");
  if (database.changes() == 0) reset_anchors(database);
}

}  // namespace pairgate::store
