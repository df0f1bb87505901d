#include "store/setbacks.hpp"

#include <ctime>

#include "store/caller_tables.hpp"
#include "store/change_log.hpp"
#include "store/schema.hpp"

namespace pairgate::store {
namespace {

using sql::Database;
using sql::Statement;

std::size_t suspend_for(Database& database, const std::string& cause, bool is_damage) {
  database.run("INSERT INTO setbacks SELECT coalesce(max(number), 0) + 1, ?, ?, ?, 0 FROM setbacks",
               std::time(nullptr), cause, is_damage ? 1 : 0);
  return suspend_redemption(database);
}

}  // namespace

std::size_t record_setback(Database& database, const std::string& cause) {
  if (database.dialect() == sql::Dialect::postgres)
    log_change(database, latest_revision(database), Subject::everything, {});
  hold_credentials(database);
  return suspend_for(database, cause, /*is_damage=*/false);
}

void record_damage(Database& database, const std::string& cause) {
  if (database.integer("SELECT count(*) FROM setbacks WHERE is_damage <> 0") == 0) {
    suspend_for(database, cause, /*is_damage=*/true);
  } else {
    suspend_redemption(database);
  }
}

void forget_damage(Database& database) {
  database.execute("UPDATE setbacks SET is_damage = 0 WHERE is_damage <> 0");
}

std::vector<Setback> read_setbacks(Database& database) {
  return database
      .query(
          "SELECT number, time, cause, is_damage, is_audited FROM setbacks WHERE is_damage <> 0"
          " OR is_audited = 0 OR number = (SELECT max(number) FROM setbacks) ORDER BY number")
      .all([](const Statement& row) {
        Setback each;
        row.read(each.number, each.time, each.cause, each.is_damage, each.is_audited);
        return each;
      });
}

void mark_as_audited(Database& database, std::int64_t number) {
  database.run("UPDATE setbacks SET is_audited = 1 WHERE number = ?", number);
}

std::optional<std::string> pending_setback(Database& database) {
  const std::vector<Setback> setbacks = read_setbacks(database);
  for (const Setback& each : setbacks) {
    if (each.is_damage) return each.cause;
  }
  for (const auto& [key, standing] : read_standings(database)) {
    if (standing == keys::Standing::suspended)
      return setbacks.empty() ? "a backup was restored" : setbacks.back().cause;
  }
  return std::nullopt;
}

}  // namespace pairgate::store
