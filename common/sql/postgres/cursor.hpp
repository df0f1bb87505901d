// Statements on PostgreSQL: their text, their parameters and their rows.
#pragma once

#include "sql/driver.hpp"

namespace pairgate::postgres {

class Connection;

// With "?" and "?N" as "$N", and without SQLite's hints to its planner: INDEXED BY, and the CROSS
// of a join that has a condition.
std::string translated(std::string_view sql);

std::unique_ptr<sql::Cursor> cursor_on(Connection& connection, const char* sql);

}  // namespace pairgate::postgres
