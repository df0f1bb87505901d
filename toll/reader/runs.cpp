#include "reader/runs.hpp"

#include "base/packing.hpp"
#include "openssl/random.hpp"

namespace pairgate::toll::reader {

v1::Run next_run(sql::Database& db) {
  const std::int64_t last = db.integer(
      "SELECT max(number) FROM (SELECT seq AS number FROM sqlite_sequence"
      " UNION ALL SELECT max(sequence) FROM kept UNION ALL SELECT max(first_sequence) - 1 FROM runs"
      " UNION ALL SELECT others_sequence FROM server)");
  std::array<std::uint8_t, 8> random{};
  openssl::fill_random(random);
  v1::Run run;
  run.set_id(number_in(random) | 1);
  run.set_first_sequence(last + 1);
  return run;
}

void save_run(sql::Database& db, const v1::Run& run) {
  const auto id = static_cast<std::int64_t>(run.id());
  const std::uint64_t first = run.first_sequence();
  if (db.query("SELECT 1 FROM runs WHERE first_sequence = ? AND id = ?", first, id).next()) return;
  db.run("DELETE FROM sqlite_sequence");
  db.run("INSERT INTO sqlite_sequence VALUES ('records', ?)", first - 1);
  db.run("INSERT OR REPLACE INTO runs VALUES (?, ?)", first, id);
  db.run(
      "DELETE FROM runs WHERE first_sequence < (SELECT max(first_sequence) FROM runs"
      " WHERE first_sequence <= coalesce((SELECT min(sequence) FROM kept),"
      " (SELECT min(sequence) FROM records), ?))",
      first);
}

std::int64_t describe_run(sql::Database& db, std::int64_t sequence, v1::UploadRequest& request) {
  sql::Statement row = db.query(
      "SELECT first_sequence, id, (SELECT min(first_sequence) FROM runs WHERE first_sequence > ?1)"
      " FROM runs WHERE first_sequence <= ?1 ORDER BY first_sequence DESC LIMIT 1",
      sequence);
  if (!row.next()) throw sql::Error(sql::Error::Kind::corrupt, "a record belongs to no run");
  if (row.integer(1) != 0) {
    request.mutable_run()->set_first_sequence(row.integer(0));
    request.mutable_run()->set_id(row.integer(1));
  }
  return row.is_null(2) ? INT64_MAX : row.integer(2);
}

}  // namespace pairgate::toll::reader
