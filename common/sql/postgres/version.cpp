#include "postgres/version.hpp"

namespace pairgate::postgres {

using sql::Database;
using sql::Statement;
using sql::WrongSchema;

std::size_t schema_version(Database& database, const Schema& schema) {
  Statement tables(database,
                   "SELECT count(*), count(*) FILTER (WHERE relname = 'schema_version')"
                   " FROM pg_class WHERE relnamespace = to_regnamespace(?)");
  tables.bind(schema.name).next();
  if (tables.integer(0) == 0) return 0;
  const std::int64_t version =
      tables.integer(1) == 0 ? 0 : database.integer("SELECT max(version) FROM schema_version");
  if (version < 1)
    throw WrongSchema("its schema " + std::string(schema.name) + " is another program's");
  sql::refuse_newer(version, schema.migrations.size());
  return version;
}

Database open_existing(const std::string& url, const Schema& schema) {
  Database database = open_alone(url, schema);
  if (schema_version(database, schema) == 0) throw WrongSchema("no server has run on it");
  return database;
}

void require_version(std::int64_t version, const Schema& schema) {
  if (version == std::ssize(schema.migrations)) return;
  throw sql::Error(sql::Error::Kind::other, "another release has changed its schema to version " +
                                                std::to_string(version) +
                                                ": restart this replica on that release");
}

}  // namespace pairgate::postgres
