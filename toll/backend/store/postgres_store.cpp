#include "toll_store/postgres_store.hpp"
#include "postgres/partition.hpp"
#include "postgres/version.hpp"
#include "toll_store/schema.hpp"

namespace pairgate::toll::backend {

PostgresStore::PostgresStore(const std::string& url)
    : url_(url),
      readers_(url, postgres_schema(), postgres::Purpose::requests, 6),
      writers_(url, postgres_schema(), postgres::Purpose::requests, 2),
      checks_(url, postgres_schema(), postgres::Purpose::checks, 2) {}

std::shared_ptr<Books> PostgresStore::borrow(sql::Access access) {
  return std::make_shared<Books>((access == sql::Access::read ? readers_ : writers_).borrow());
}

std::shared_ptr<Books> PostgresStore::borrow_at_length() {
  return std::make_shared<Books>(postgres::open_alone(url_, postgres_schema()));
}

std::int64_t PostgresStore::revision() {
  Books books = checks_.borrow();
  Rows row(books, "SELECT stamp, version FROM revision, schema_version");
  if (!row.next()) throw sql::Error(sql::Error::Kind::corrupt, "it has no revision");
  postgres::require_version(row.integer(1), postgres_schema());
  return row.integer(0);
}

void PostgresStore::create_road(Books& books, std::uint32_t period) {
  postgres::add_partition(books, "sightings", period);
}

std::shared_ptr<SightingStore> PostgresStore::road(std::uint32_t period, bool is_timed) {
  return partition_road(readers_, writers_, period, is_timed);
}

bool PostgresStore::try_to_purge_road(std::uint32_t period) {
  if (!read([&](Books& books) { return postgres::has_partition(books, "sightings", period); }))
    return true;
  try {
    write([&](Books& books) { postgres::drop_partition(books, "sightings", period); });
    return true;
  } catch (const sql::Error& error) {
    if (error.kind() != sql::Error::Kind::busy) throw;
    return false;
  }
}

}  // namespace pairgate::toll::backend
