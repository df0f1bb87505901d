// What only a connection to PostgreSQL can do.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "sql/database.hpp"

namespace pairgate::postgres {

// Begins a writer's transaction, and runs an INSERT in the same round trip. Its parameters are all
// text. Gives the rows that it inserted or updated. If it throws, no transaction is left open.
std::int64_t begin_by_inserting(sql::Database& database, sql::Access access,
                                const std::string& statement,
                                std::span<const std::string> arguments);

// Which of the server's settings would let a power cut undo or damage a commit, and what to do.
// No writer's transaction begins while there is one.
std::optional<std::string> why_not_durable(sql::Database& database);

}  // namespace pairgate::postgres
