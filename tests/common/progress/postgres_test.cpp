// Real failovers, snapshots and dumps are in tests/replicas.
#include <fmt/format.h>

#include <array>
#include <chrono>
#include <deque>
#include <future>

#include "deployment/postgres.hpp"
#include "progress/position.hpp"
#include "progress/tables.hpp"
#include "server_process/child_process.hpp"
#include "server_process/test_database.hpp"
#include "support/catch.hpp"
#include "watcher.hpp"

namespace pairgate::test {
namespace {

using namespace std::chrono_literals;

constexpr auto shared_script =
    progress::script<progress::postgres_tables>("CREATE TABLE notes (note BIGINT)");
constexpr std::array shared_scripts{shared_script.data()};
constexpr postgres::Schema shared_schema{"notes", 7, shared_scripts};
constexpr std::array shared_tables{"notes", "progress", "progress_host", "progress_lanes"};

struct Cluster {
  Cluster() { postgres::Start(database.url(), shared_schema, folder.path(), folder.path() / "db"); }

  Watcher replica(const char* machine) { return {pool.borrow(), folder.path() / machine}; }

  void dump() {
    for (const std::string table : shared_tables)
      raw.execute(fmt::format("CREATE TABLE old_{0} AS TABLE {0}", table));
  }
  void put_rows_back() {
    for (const std::string table : shared_tables)
      raw.execute(fmt::format("DELETE FROM {0}; INSERT INTO {0} TABLE old_{0}", table));
  }
  void drop_index() {
    raw.execute("ALTER TABLE progress_lanes DROP CONSTRAINT progress_lanes_pkey");
  }
  void make_index() { raw.execute("ALTER TABLE progress_lanes ADD PRIMARY KEY (replica, lane)"); }
  // In the order in which pg_restore does it.
  void restore() {
    drop_index();
    put_rows_back();
    make_index();
  }

  ScratchFolder folder;
  TestDatabase database{true};
  postgres::Pool pool{database.url(), shared_schema, postgres::Purpose::requests, 12};
  sql::Database raw = pool.borrow();
};

TEST_CASE_METHOD(Cluster, "a replica notices that one commit of its own is missing") {
  Watcher watcher = replica("a");
  watcher.write();
  dump();
  watcher.write();
  CHECK(watcher.check() == 0);
  put_rows_back();
  SECTION("before it writes") { watcher.write(); }
  SECTION("before it reads") { CHECK(watcher.reads_a_setback()); }
  SECTION("when it checks") { watcher.check(); }
  CHECK(watcher.setbacks.size() == 1);
  watcher.write();
  CHECK((watcher.check() == 1 && watcher.handled() == 1));
  CHECK_FALSE(watcher.progress.checked_row(watcher.database, "SELECT FROM notes WHERE false"));
}

TEST_CASE_METHOD(Cluster, "a replica's mark is found after it restarts, and does not pile up") {
  for (int run = 0; run < 3; ++run) CHECK(replica("a").check() == 0);
  {
    Watcher watcher = replica("a");
    watcher.write();
    dump();
    watcher.write();
  }
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path() / "a/marks"), {}) == 2);
  put_rows_back();
  CHECK(replica("a").check() == 1);
  CHECK(replica("a").check() == 0);
}

TEST_CASE_METHOD(Cluster, "one event is one setback, however many replicas lost commits") {
  Watcher first = replica("a");
  Watcher second = replica("b");
  first.write();
  second.write();
  dump();
  first.write();
  second.write();
  put_rows_back();
  CHECK(first.check() == 1);
  second.write();
  CHECK((second.check() == 0 && second.handled() == 1));

  put_rows_back();
  CHECK(second.check() == 1);
}

TEST_CASE_METHOD(Cluster, "a replica that lost nothing waits for one that may have") {
  Watcher first = replica("a");
  Watcher second = replica("b");
  first.write();
  second.write();
  dump();
  second.write();
  restore();
  auto seen = std::async(std::launch::async, [&] {
    return first.progress.transact(first.database, sql::Access::shared_write,
                                   [&](sql::Database& /*same*/) { return first.handled(); });
  });
  CHECK(seen.wait_for(300ms) == std::future_status::timeout);
  CHECK(second.check() == 1);
  CHECK(seen.get() == 1);
}

TEST_CASE_METHOD(Cluster, "a replica that was killed is awaited once, and one that left never") {
  Watcher watcher = replica("a");
  watcher.write();
  const auto is_waiting_after_a_restart = [&] {
    drop_index();
    make_index();
    watcher.check();
    return raw.integer("SELECT is_waiting FROM progress_host") != 0;
  };
  {
    Watcher other = replica("b");
    other.write();
    other.progress.leave(other.database);
  }
  CHECK_FALSE(is_waiting_after_a_restart());
  replica("c").write();
  CHECK(is_waiting_after_a_restart());
  CHECK_THROWS_WITH(watcher.reads_a_setback(), Catch::Contains("other replicas"));
  watcher.write();
  CHECK_FALSE(is_waiting_after_a_restart());
  CHECK(watcher.handled() == 0);
}

TEST_CASE_METHOD(Cluster, "nobody is awaited once there is a setback") {
  Watcher watcher = replica("a");
  replica("b").write();
  watcher.write();
  dump();
  watcher.write();
  restore();
  CHECK(watcher.reads_a_setback());
  CHECK(raw.integer("SELECT min(presence) FROM progress_lanes") == 1);
}

TEST_CASE_METHOD(Cluster, "nothing is judged while a dump is half restored") {
  Watcher watcher = replica("a");
  watcher.write();
  drop_index();
  raw.execute("DELETE FROM progress");
  CHECK_THROWS_WITH(watcher.check(), Catch::Contains("being restored"));
  CHECK_THROWS_AS(watcher.write(), sql::Error);
  CHECK(watcher.handled() == 0);
}

TEST_CASE_METHOD(Cluster, "eight writers of one replica are in their transactions at once") {
  Watcher watcher = replica("a");
  watcher.check();
  std::deque<sql::Database> connections;
  std::deque<progress::Write> writes;
  for (int i = 0; i < 8; ++i) {
    writes.emplace_back(watcher.progress, connections.emplace_back(pool.borrow()),
                        sql::Access::shared_write);
  }
  for (int i = 7; i > 0; --i) writes[i].commit();
  dump();
  writes[0].commit();
  writes.clear();
  CHECK(watcher.check() == 0);
  put_rows_back();
  CHECK(watcher.check() == 1);
}

TEST_CASE_METHOD(Cluster, "the rows of a replica long gone are pruned, which does not alarm it") {
  replica("a").write();
  raw.execute("UPDATE progress SET count = count + 1000");
  CHECK(replica("b").check() == 0);
  CHECK(raw.integer("SELECT count(DISTINCT replica) FROM progress_lanes") == 1);
  CHECK(replica("a").check() == 0);
}

TEST_CASE_METHOD(Cluster, "a restore that has lifted the count alarms no replica") {
  Watcher watcher = replica("a");
  watcher.write();
  dump();
  watcher.write();
  put_rows_back();
  progress::lift(raw, {});
  CHECK(watcher.check() == 0);
  progress::flag_as_backup(raw);
  CHECK(watcher.check() == 1);
}

}  // namespace
}  // namespace pairgate::test
