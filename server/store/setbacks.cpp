#include "store/setbacks.hpp"

#include <algorithm>
#include <ctime>
#include <utility>

#include "keys/key.hpp"
#include "store/caller_tables.hpp"
#include "store/change_log.hpp"
#include "store/schema.hpp"

namespace pairgate::store {
namespace {

using sql::Database;
using sql::Statement;

std::size_t suspend_for(Database& database, const std::string& cause, bool is_damage) {
  database.run(
      "INSERT INTO setbacks SELECT coalesce(max(number), 0) + 1, ?, ?, ?, 0, 0 FROM setbacks",
      std::time(nullptr), cause, is_damage ? 1 : 0);
  return suspend_redemption(database);
}

// The list's key is made once. A database from before token keys has only its seal.
Bytes lasting_mark_of(Database& database) {
  if (Statement key = database.query(
          "SELECT public_key FROM versions WHERE name = ? AND version = 1", keys::list_key_name);
      key.next())
    return key.bytes(0);
  return read_seal(database).value_or(keys::Seal()).salt;
}

}  // namespace

const Setback* Condition::damage() const {
  const auto found = std::ranges::find_if(setbacks, &Setback::is_damage);
  return found == setbacks.end() ? nullptr : &*found;
}

// The first release recorded no cause.
std::string Condition::cause() const {
  return setbacks.empty() ? "a backup was restored" : setbacks.back().cause;
}

void Condition::add_unrecorded_damage(const std::string& cause) {
  if (!damage()) setbacks.push_back({.cause = cause, .is_damage = true});
}

progress::Hooks progress_hooks(std::function<std::string(Database&)> place,
                               std::function<void()> after) {
  return {
      .identify =
          [place = std::move(place)](Database& database) {
            Bytes origin = lasting_mark_of(database);
            if (origin.empty()) return origin;
            const std::string where = place(database);
            origin.insert(origin.end(), where.begin(), where.end());
            return origin;
          },
      .on_setback = [](Database& database,
                       const progress::Setback& found) { record_setback(database, found.cause); },
      .after_setback =
          [after = std::move(after)](const progress::Setback& /*found*/) {
            if (after) after();
          }};
}

bool has_damage(Database& database) {
  return database.integer("SELECT count(*) FROM setbacks WHERE is_damage <> 0") != 0;
}

std::size_t record_setback(Database& database, const std::string& cause) {
  if (database.dialect() == sql::Dialect::postgres)
    log_change(database, latest_revision(database), Subject::everything, {});
  hold_credentials(database);
  return suspend_for(database, cause, /*is_damage=*/false);
}

void record_damage(Database& database, const std::string& cause) {
  if (!has_damage(database)) {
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

void answer_setbacks(Database& database) {
  database.run("UPDATE setbacks SET is_answered = 1 WHERE is_answered = 0");
}

Condition read_condition(Database& database) {
  Condition found{read_setbacks(database)};
  found.is_unanswered =
      database.integer("SELECT count(*) FROM setbacks WHERE is_answered = 0") != 0;
  for (const auto& [key, standing] : read_standings(database))
    found.suspended += standing == keys::Standing::suspended ? 1 : 0;
  return found;
}

std::optional<std::string> pending_setback(Database& database) {
  const Condition found = read_condition(database);
  if (const Setback* damage = found.damage()) return damage->cause;
  return found.suspended > 0 || found.is_unanswered ? std::optional(found.cause()) : std::nullopt;
}

}  // namespace pairgate::store
