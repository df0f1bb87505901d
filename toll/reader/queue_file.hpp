// The queue's database: its tables, and what can be saved when it is damaged.
#pragma once

#include <filesystem>

#include "sql/database.hpp"

namespace pairgate::toll::reader {

// Makes it or migrates it. Throws sql::Error, or sql::WrongSchema if it is not this release's.
sql::Database open_queue_file(const std::filesystem::path& file);

// Replaces the file, which must be closed, by one with all of it that can still be read. Returns
// how many records that is, of those that wait.
std::int64_t salvage_queue_file(const std::filesystem::path& file);

}  // namespace pairgate::toll::reader
