// Copying tables between SQLite and PostgreSQL, in either direction and in bounded memory.
#pragma once

#include <string>
#include <vector>

#include "postgres/array.hpp"
#include "sql/database.hpp"

namespace pairgate::postgres {

struct Column {
  std::string name;
  Type type;
};

struct Table {
  std::string name;
  std::vector<Column> columns;
};

// Valid until the statement moves on.
sql::Value value_in(const sql::Statement& row, int index, Type type);

// All of an SQLite database's, in the order of their making, which their references follow.
std::vector<Table> tables_of(sql::Database& sqlite);

// Fills an empty table with the rows of `source`, a table or a query in brackets that has the same
// columns. It then reads the copy back, and throws sql::Error unless that has the same rows.
// Each database must be in a transaction. Returns how many there are.
std::uint64_t copy_rows(sql::Database& from, const std::string& source, sql::Database& to,
                        const Table& table);

}  // namespace pairgate::postgres
