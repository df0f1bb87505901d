#include "toll_store/postgres_store.hpp"
#include "postgres/partition.hpp"
#include "postgres/version.hpp"
#include "progress/progress.hpp"

namespace pairgate::toll::backend {

PostgresStore::PostgresStore(const std::string& url, Surroundings surroundings)
    : Store(sql::Dialect::postgres, std::move(surroundings)),
      url_(url),
      readers_(url, postgres_schema(), postgres::Purpose::requests, 6),
      writers_(url, postgres_schema(), postgres::Purpose::requests, 2),
      checks_(url, postgres_schema(), postgres::Purpose::checks, 2) {}

std::shared_ptr<sql::Database> PostgresStore::borrow(Use use) {
  if (use == Use::long_write)
    return std::make_shared<sql::Database>(postgres::open_alone(url_, postgres_schema()));
  return std::make_shared<sql::Database>((use == Use::read ? readers_ : writers_).borrow());
}

PostgresStore::~PostgresStore() {
  try {
    sql::Database database = checks_.borrow();
    progress().leave(database);
  } catch (const std::exception&) {
    return;  // the others then wait a few seconds for this one
  }
}

std::string PostgresStore::place(Snapshot db) const {
  return db->query("SELECT current_database()::text")
      .first(sql::first_column<std::string>)
      .value_or("");
}

std::int64_t PostgresStore::revision() {
  sql::Database database = checks_.borrow();
  const auto row =
      progress().checked_row(database, "SELECT stamp, version FROM revision, schema_version");
  if (!row) throw sql::Error(sql::Error::Kind::corrupt, "it has no revision");
  postgres::require_version(row->integer(1), postgres_schema());
  return row->integer(0);
}

std::optional<Seconds> PostgresStore::database_time() {
  return checks_.borrow().integer("SELECT extract(epoch FROM clock_timestamp())::bigint");
}

void PostgresStore::rewrite_vehicles() { borrow(Use::long_write)->execute("VACUUM FULL vehicles"); }

std::optional<std::string> PostgresStore::lost_sightings(Snapshot db, std::uint32_t period) {
  if (postgres::has_partition(db.database, "sightings", period)) return std::nullopt;
  return "are missing";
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
