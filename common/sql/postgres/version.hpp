// Whether a database holds a schema, and which version of it.
#pragma once

#include "postgres/pool.hpp"

namespace pairgate::postgres {

// 0 if the schema is missing or empty. Throws sql::WrongSchema.
std::size_t schema_version(sql::Database& database, const Schema& schema);
// For long work. Throws sql::WrongSchema if there is no schema yet.
sql::Database open_existing(const std::string& url, const Schema& schema);
// For a replica that runs. Throws sql::Error unless this is the version that it writes.
void require_version(std::int64_t version, const Schema& schema);

// Runs `action`, and says in the message of a storage error what could not be done.
template <class Action>
auto naming_database(const char* verb, Action action) {
  const std::string start = std::string("cannot ") + verb + " the PostgreSQL database: ";
  try {
    return action();
  } catch (const sql::WrongSchema& error) {
    throw std::invalid_argument(start + error.what());
  } catch (const sql::Error& error) {
    throw std::runtime_error(start + error.what());
  }
}

}  // namespace pairgate::postgres
