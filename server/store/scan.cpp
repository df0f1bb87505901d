#include "store/scan.hpp"

namespace pairgate::store {

void scan(sql::Database& database, const std::string& name, const std::string& query,
          const Pulse& pulse, const std::function<void(const sql::Statement&)>& take) {
  constexpr std::size_t rows_in_a_batch = 8192;
  std::size_t count = 0;
  const auto take_all = [&](sql::Statement& rows) {
    const std::size_t before = count;
    for (rows.bind(); rows.next();) {
      take(rows);
      if (++count % rows_in_a_batch == 0 && pulse) pulse();
    }
    return count - before;
  };
  if (database.dialect() == sql::Dialect::sqlite) {
    sql::Statement rows(database, query);
    take_all(rows);
    return;
  }
  // The rows must come by the index, since that is what lookups go by.
  database.execute(
      "SET LOCAL enable_seqscan = off; SET LOCAL enable_bitmapscan = off;"
      "SET LOCAL enable_sort = off; DECLARE " +
      name + " NO SCROLL CURSOR FOR " + query +
      "; SET LOCAL enable_seqscan = DEFAULT; SET LOCAL enable_bitmapscan = DEFAULT;"
      "SET LOCAL enable_sort = DEFAULT");
  sql::Statement rows(database, "FETCH " + std::to_string(rows_in_a_batch) + ' ' + name);
  while (take_all(rows) == rows_in_a_batch) {
  }
  database.execute("CLOSE " + name);
}

}  // namespace pairgate::store
