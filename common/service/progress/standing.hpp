// What a PostgreSQL database says of its server and of its replicas. All its SQL is here.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "progress/position.hpp"
#include "progress/replica_marks.hpp"
#include "sql/database.hpp"

namespace pairgate::progress {

struct Host {
  std::int64_t system = 0;  // the cluster's identifier, or 0 if this role may not read it
  std::int64_t timeline = 0;
  bool is_synchronous = false;
  // Changes whenever commits could have been lost: with a restart, a failover or a restored dump.
  std::string life{};
  bool is_waiting = false;  // for replicas that have not checked in during this life
};

struct Standing {
  Host recorded;  // its life is empty if there is no record
  Host actual;
  bool has_standby = false;

  bool has_new_life() const { return actual.life != recorded.life; }
};

// Throws sql::Error while a dump is being restored.
Standing standing_of(sql::Database& database);

// How the database compares with what a replica has acknowledged.
enum class Commits {
  kept,
  excused,  // some are missing, but a setback has dealt with that, or their rows were pruned
  lost,
};
Commits compare(sql::Database& database, const Position& position, const ReplicaMark& mark);

// These are for an exclusive transaction.
void await_running_replicas(sql::Database& database);
void stop_awaiting(sql::Database& database, bool have_gone);
// Raises the replica's rows to its mark, and shows that it runs.
void check_in(sql::Database& database, const ReplicaMark& mark, std::int64_t era);
void check_out(sql::Database& database, const std::string& replica);
void prune_replicas(sql::Database& database, std::int64_t era);
// Sets whether it is waiting, too.
void record_host(sql::Database& database, Host& host);

// What a replica last found the database to be.
struct Expected {
  Bytes id{};
  std::int64_t count = 0;
  std::string life{};
  ReplicaMark mark{};
};

// These two take no round trip of their own. They fail, having done nothing, unless the database is
// as expected and waits for nobody.
std::optional<sql::Statement> row_if(sql::Database& database, const Expected& expected,
                                     const std::string& query);
bool begin_if(sql::Database& database, const Expected& expected, sql::Access access,
              std::size_t lane, std::int64_t commits);

}  // namespace pairgate::progress
