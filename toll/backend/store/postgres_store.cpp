#include "toll_store/postgres_store.hpp"
#include "postgres/partition.hpp"
#include "postgres/version.hpp"

namespace pairgate::toll::backend {

PostgresStore::PostgresStore(const std::string& url)
    : url_(url),
      readers_(url, postgres_schema(), postgres::Purpose::requests, 6),
      writers_(url, postgres_schema(), postgres::Purpose::requests, 2),
      checks_(url, postgres_schema(), postgres::Purpose::checks, 2) {}

std::shared_ptr<sql::Database> PostgresStore::borrow(Use use) {
  if (use == Use::long_write)
    return std::make_shared<sql::Database>(postgres::open_alone(url_, postgres_schema()));
  return std::make_shared<sql::Database>((use == Use::read ? readers_ : writers_).borrow());
}

std::int64_t PostgresStore::revision() {
  sql::Database database = checks_.borrow();
  sql::Statement row(database, "SELECT stamp, version FROM revision, schema_version");
  if (!row.next()) throw sql::Error(sql::Error::Kind::corrupt, "it has no revision");
  postgres::require_version(row.integer(1), postgres_schema());
  return row.integer(0);
}

void PostgresStore::create_sightings(Transaction db, std::uint32_t period) {
  postgres::add_partition(db.database, "sightings", period);
}

bool PostgresStore::try_to_purge_sightings(std::uint32_t period) {
  if (!read([&](Snapshot db) { return postgres::has_partition(db.database, "sightings", period); }))
    return true;
  try {
    write(everything,
          [&](Transaction db) { postgres::drop_partition(db.database, "sightings", period); });
    return true;
  } catch (const sql::Error& error) {
    if (error.kind() != sql::Error::Kind::busy) throw;
    return false;
  }
}

}  // namespace pairgate::toll::backend
