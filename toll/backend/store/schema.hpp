// The toll's tables. docs/reference/toll/server.md describes them. Numbers that stand for states,
// kinds and roles are those of the .proto files.
#pragma once

#include "postgres/pool.hpp"
#include "sqlite/durable.hpp"

namespace pairgate::toll::backend {

inline constexpr std::int32_t books_id = 0x50475442;  // "PGTB"

// Of books.db, and of each period's file in road/.
extern const sql::Schema books_schema;
extern const sql::Schema sightings_schema;

// One that exists. Throws sql::Error if it does not.
sql::Database open_sightings_file(const std::filesystem::path& file);

// The books record each file's newest sighting, after the file has committed it. So they are to it
// what the mark is to them.
void record_newest_sighting(sql::Database& books, sql::Database& file, std::uint32_t period);
bool has_recorded_sighting(sql::Database& books, sql::Database& file, std::uint32_t period);

// Damage that the action meets is thrown again with the file's name, and the remedy.
void naming_damage(const std::filesystem::path& file, const std::function<void()>& action);

}  // namespace pairgate::toll::backend
