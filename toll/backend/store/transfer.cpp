#include "toll_store/transfer.hpp"

#include "deployment/postgres.hpp"
#include "postgres/copy.hpp"
#include "postgres/partition.hpp"
#include "toll_store/checks.hpp"
#include "toll_store/periods.hpp"
#include "toll_store/postgres_store.hpp"
#include "toll_store/schema.hpp"
#include "toll_store/vehicles.hpp"

namespace pairgate::toll::backend {
namespace {

std::uint64_t copy_sightings(const std::filesystem::path& file, std::uint32_t period,
                             sql::Database& target) {
  using enum postgres::Type;
  sql::Database source = open_sightings_file(file);
  const sql::Transaction moment(source, sql::Access::read);
  postgres::add_partition(target, "sightings", period);
  for (sql::Statement seal(source, "SELECT time FROM sealed LIMIT 1"); seal.next();)
    target.run("INSERT INTO sealed VALUES (?, ?)", period, seal.integer(0));
  // Later sightings must sort after these.
  target.run("SELECT setval('sightings_id_seq', greatest(last_value, ?)) FROM sightings_id_seq",
             source.integer("SELECT max(id) FROM broadcasts"));
  return postgres::copy_rows(source,
                             "(SELECT " + std::to_string(period) +
                                 " AS period, * FROM sightings JOIN broadcasts USING (id))",
                             target,
                             {postgres::partition("sightings", period),
                              {{"period", integer},
                               {"slot", integer},
                               {"tag", integer},
                               {"reader", integer},
                               {"time", integer},
                               {"id", integer},
                               {"message", bytes},
                               {"plate", text},
                               {"datagram", bytes}}});
}

}  // namespace

std::uint64_t copy_to_postgres(FolderStore& store, const std::filesystem::path& folder,
                               const std::string& url) {
  std::uint64_t rows = 0;
  store.write(everything, [&](Transaction db) {
    sql::Database& books = db.database;
    // First, since PostgreSQL would not wait for these.
    sql::check_integrity(books);
    check_books([&](const auto& step) { step(db); });
    for (const std::uint32_t period : unclosed_periods(db)) {
      sql::Database file = open_sightings_file(FolderStore::sightings_file(folder, period));
      sql::check_integrity(file);
    }
    postgres::fill_new(url, postgres_schema(), folder, [&](sql::Database& target) {
      target.execute("DELETE FROM books");
      for (const postgres::Table& table : postgres::tables_of(books)) {
        // They would count each bill again, and refuse a closed period's entries.
        target.execute("ALTER TABLE " + table.name + " DISABLE TRIGGER USER");
        rows += postgres::copy_rows(books, table.name, target, table);
        target.execute("ALTER TABLE " + table.name + " ENABLE TRIGGER USER");
      }
      target.run("UPDATE books SET old_codes = greatest(old_codes, ?)", OldCodes::sealed);
      for (const std::uint32_t period : unclosed_periods(db))
        rows += copy_sightings(FolderStore::sightings_file(folder, period), period, target);
    });
  });
  return rows;
}

}  // namespace pairgate::toll::backend
