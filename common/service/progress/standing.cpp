#include "progress/standing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "base/hex.hpp"
#include "postgres/session.hpp"

namespace pairgate::progress {
namespace {

using sql::Database;
using sql::Statement;

// A row's presence is 0 once its replica has gone, 1 while it runs, and 2 while it is awaited.

// A replica's rows go once this many starts and setbacks have passed with no word from it. Its
// mark's era tells it so, if it ever comes back, and no clock is needed.
constexpr std::int64_t eras_kept = 1000;

// NULL while a dump is being restored, since that makes indexes only once all the rows are in.
constexpr std::string_view life_now =
    "extract(epoch FROM pg_postmaster_start_time())::text || ' ' ||"
    " to_regclass('progress_lanes_pkey')::oid::text";
constexpr std::string_view is_synchronous_now =
    "(current_setting('synchronous_standby_names') <> '')::int";

// Its parameters are those of arguments_for(). Lanes count from 1 in the table, as arrays do.
std::string as_expected(std::string_view of_host) {
  return fmt::format(
      "EXISTS (SELECT FROM progress p, progress_host h WHERE p.one = 1 AND h.one = 1"
      "  AND p.id = decode(?1, 'hex') AND p.count = ?2::bigint AND p.is_backup = 0"
      "  AND h.life = ?3 AND h.life = {} AND h.is_waiting = 0 {})"
      " AND ?6::bigint = (SELECT count(*) FROM progress_lanes WHERE replica = ?4"
      "  AND commits >= nullif((?5::bigint[])[lane], 0))",
      life_now, of_host);
}

std::vector<std::string> arguments_for(const Expected& expected) {
  const Lanes& commits = expected.mark.commits;
  return {to_hex(expected.id),
          std::to_string(expected.count),
          expected.life,
          expected.mark.replica,
          fmt::format("{{{}}}", fmt::join(commits, ",")),
          std::to_string(std::ssize(commits) - std::count(commits.begin(), commits.end(), 0))};
}

}  // namespace

Standing standing_of(Database& database) {
  static const std::string query = fmt::format(
      "SELECT system, timeline, is_synchronous, life, is_waiting, {}, {}"
      " FROM (SELECT) AS always LEFT JOIN progress_host ON one = 1",
      life_now, is_synchronous_now);
  Standing standing;
  auto& [recorded, actual, has_standby] = standing;
  Statement row(database, query);
  row.next();
  row.read(recorded.system, recorded.timeline, recorded.is_synchronous, recorded.life,
           recorded.is_waiting);
  if (row.is_null(5))
    throw sql::Error(sql::Error::Kind::unreachable, "a dump is being restored into it");
  actual = recorded;
  actual.life = row.text(5);
  actual.is_synchronous = row.integer(6) != 0;

  if (actual.is_synchronous && !recorded.is_synchronous)
    has_standby = database.integer("SELECT count(*) FROM pg_stat_replication") != 0;
  if (!standing.has_new_life()) return standing;
  // The control file learns of a promotion only at the next checkpoint.
  actual.timeline = database.integer(
      "SELECT ('x' || left(pg_walfile_name(pg_current_wal_lsn()), 8))::bit(32)::bigint");
  const bool may_ask =
      database.integer("SELECT has_function_privilege('pg_control_system()', 'EXECUTE')") != 0;
  actual.system =
      may_ask ? database.integer("SELECT system_identifier FROM pg_control_system()") : 0;
  return standing;
}

Commits compare(Database& database, const Position& position, const ReplicaMark& mark) {
  Lanes missing = mark.commits;
  Statement row = database.query("SELECT lane - 1, commits FROM progress_lanes WHERE replica = ?",
                                 mark.replica);
  while (row.next()) {
    if (const auto lane = row.get<std::size_t>(0); lane < lane_count)
      missing[lane] -= row.integer(1);
  }
  if (*std::max_element(missing.begin(), missing.end()) <= 0) return Commits::kept;
  const bool is_excused = mark.era < position.lifted_to || mark.era < position.count - eras_kept;
  return is_excused ? Commits::excused : Commits::lost;
}

void await_running_replicas(Database& database) {
  database.run("UPDATE progress_lanes SET presence = 2 WHERE presence = 1");
}

void stop_awaiting(Database& database, bool have_gone) {
  database.run("UPDATE progress_lanes SET presence = ? WHERE presence = 2", have_gone ? 0 : 1);
}

void check_in(Database& database, const ReplicaMark& mark, std::int64_t era) {
  database.run("UPDATE progress_lanes SET presence = 1 WHERE replica = ?", mark.replica);
  for (std::int64_t lane = 0; const std::int64_t commits : mark.commits) {
    ++lane;
    if (commits == 0) continue;
    database.run(
        "INSERT INTO progress_lanes AS old VALUES (?1, ?2, ?3, ?4, 1) ON CONFLICT (replica, lane)"
        " DO UPDATE SET commits = greatest(old.commits, ?3), era = ?4",
        mark.replica, lane, commits, era);
  }
}

void check_out(Database& database, const std::string& replica) {
  database.run("UPDATE progress_lanes SET presence = 0 WHERE replica = ?", replica);
}

void prune_replicas(Database& database, std::int64_t era) {
  database.run(
      "DELETE FROM progress_lanes WHERE replica IN"
      " (SELECT replica FROM progress_lanes GROUP BY replica HAVING max(era) < ?)",
      era - eras_kept);
}

void record_host(Database& database, Host& host) {
  host.is_waiting = database.integer("SELECT count(*) FROM progress_lanes WHERE presence = 2") != 0;
  database.run(
      "INSERT INTO progress_host VALUES (1, ?1, ?2, ?3, ?4, ?5) ON CONFLICT (one) DO UPDATE"
      " SET system = ?1, timeline = ?2, is_synchronous = ?3, life = ?4, is_waiting = ?5",
      host.system, host.timeline, host.is_synchronous, host.life, host.is_waiting);
}

std::optional<Statement> row_if(Database& database, const Expected& expected,
                                const std::string& query) {
  static const std::string condition = as_expected("");
  Statement row(database, "SELECT * FROM (" + query + ") AS asked WHERE " + condition);
  for (int position = 0; const std::string& argument : arguments_for(expected))
    row.set_value(++position, std::string_view(argument));
  return row.next() ? std::optional(std::move(row)) : std::nullopt;
}

bool begin_if(Database& database, const Expected& expected, sql::Access access, std::size_t lane,
              std::int64_t commits) {
  // No commit may go unreplicated while the record says that all are replicated.
  static const std::string statement =
      "INSERT INTO progress_lanes SELECT ?4, ?7::bigint, ?8::bigint, ?2::bigint, 1 WHERE " +
      as_expected("AND h.is_synchronous <= " + std::string(is_synchronous_now)) +
      " ON CONFLICT (replica, lane)"
      " DO UPDATE SET commits = excluded.commits, era = excluded.era, presence = 1";
  std::vector<std::string> arguments = arguments_for(expected);
  arguments.push_back(std::to_string(lane + 1));
  arguments.push_back(std::to_string(commits));
  if (postgres::begin_by_inserting(database, access, statement, arguments) != 0) return true;
  database.driver().roll_back();
  return false;
}

}  // namespace pairgate::progress
