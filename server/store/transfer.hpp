// Whole databases, between SQLite and PostgreSQL. Each table is read back and compared.
#pragma once

#include <filesystem>
#include <string>

#include "sql/database.hpp"

namespace pairgate::store {

// Into a database that has no schema of ours yet. Returns how many rows there are.
std::uint64_t copy_to_postgres(sql::Database& sqlite, const std::string& url,
                               const std::filesystem::path& data_folder);

// Into an SQLite database whose tables are empty.
void copy_from_postgres(const std::string& url, sql::Database& sqlite);

}  // namespace pairgate::store
