#include "store/transfer.hpp"

#include "deployment/postgres.hpp"
#include "postgres/copy.hpp"
#include "postgres/partition.hpp"
#include "store/change_log.hpp"

namespace pairgate::store {
namespace {

using sql::Access;
using sql::Database;

std::uint64_t copy_tables(Database& from, Database& to, Database& sqlite) {
  std::uint64_t rows = 0;
  for (postgres::Table& table : postgres::tables_of(sqlite)) {
    // It only keeps SQLite's rows in their places.
    if (table.name == "secrets") table.columns.erase(table.columns.begin());
    rows += postgres::copy_rows(from, table.name, to, table);
  }
  return rows;
}

}  // namespace

std::uint64_t copy_to_postgres(Database& sqlite, const std::string& url,
                               const std::filesystem::path& data_folder) {
  const sql::Transaction still(sqlite, Access::write);
  std::uint64_t rows = 0;
  postgres::fill_new(url, postgres_schema(), data_folder, [&](Database& target) {
    for (const auto& [key, standing] : read_standings(sqlite))
      postgres::add_partition(target, "spent", static_cast<std::int64_t>(key));
    rows = copy_tables(sqlite, target, sqlite);
  });
  return rows;
}

void copy_from_postgres(const std::string& url, Database& sqlite) {
  Database source = postgres::open_existing(url, postgres_schema());
  const sql::Transaction moment(source, Access::read);
  // Else a partition that is dropped meanwhile would be missing from this moment.
  source.execute("LOCK TABLE spent IN ACCESS SHARE MODE");
  latest_revision(source);
  transact(sqlite, Access::write, [&](Database& copy) { copy_tables(source, copy, copy); });
}

}  // namespace pairgate::store
