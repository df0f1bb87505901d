#include "progress/position.hpp"

#include <algorithm>
#include <system_error>

#include "progress/mark.hpp"

namespace pairgate::progress {

Position position_of(sql::Database& database) {
  Position position;
  sql::Statement row(database,
                     "SELECT id, count, lifted_to, is_backup FROM progress WHERE one = 1");
  if (row.next()) row.read(position.id, position.count, position.lifted_to, position.is_backup);
  return position;
}

void set_position(sql::Database& database, const Position& position) {
  database.run(
      "INSERT INTO progress VALUES (1, ?1, ?2, ?3, ?4)"
      " ON CONFLICT (one) DO UPDATE SET id = ?1, count = ?2, lifted_to = ?3, is_backup = ?4",
      position.id, position.count, position.lifted_to, position.is_backup);
}

std::optional<std::int64_t> marked_count(const std::filesystem::path& state, ByteView id) {
  const std::optional<Numbers> numbers = read_mark(mark_file(state, id));
  return numbers ? std::optional(numbers->front()) : std::nullopt;
}

void flag_as_backup(sql::Database& copy) {
  Position position = position_of(copy);
  position.is_backup = true;
  set_position(copy, position);
}

void lift(sql::Database& database, const std::filesystem::path& state, std::int64_t other) {
  const Position old = position_of(database);
  const std::int64_t count =
      std::max({old.count, marked_count(state, old.id).value_or(0), other}) + 1;
  set_position(database, {old.id, count, count, false});
}

void forget(const std::filesystem::path& state, ByteView id) {
  std::error_code ignored;
  std::filesystem::remove(mark_file(state, id), ignored);
}

}  // namespace pairgate::progress
