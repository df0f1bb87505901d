// What only PostgreSQL can do to us.
#include <future>

#include "fixture.hpp"
#include "postgres/partition.hpp"
#include "postgres/pool.hpp"
#include "postgres/url.hpp"
#include "store/failures.hpp"

namespace pairgate::test {
namespace {

using enum sql::Error::Kind;
using postgres::Pool;
using postgres::Purpose;

constexpr postgres::Schema no_schema{"public", 0, {}};

void end_other_connections(sql::Database database) {
  database.execute(
      "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE usename = user"
      " AND datname = current_database() AND pid <> pg_backend_pid()");
}

TEST_CASE("a URL's password is never repeated") {
  for (const std::string url :
       {"postgresql://u:hunter2%zz@127.0.0.1:1/d", "postgresql://u:a@hunter2@127.0.0.1:1/d",
        "postgresql://u:hunter2/b@127.0.0.1:1/d", "postgresql://127.0.0.1:1/d?hunter2=1",
        "password=hunter2"}) {
    const auto message = complaint<std::invalid_argument>([&] { postgres::check_url(url); });
    CHECK_HAS(message, "must be postgresql://");
    CHECK(message.find("hunter2") == std::string::npos);
  }
  CHECK_NOTHROW(postgres::check_url("postgres://u:a%40b@h1:1,h2:2/d?sslmode=verify-full"));
}

TEST_CASE("a pool reuses its connections, and replaces those that were ended") {
  const TestDatabase database(true);
  Pool pool(database.url(), no_schema, Purpose::requests, 2);
  const auto process = [&] { return pool.borrow().integer("SELECT pg_backend_pid()"); };
  const std::int64_t first = process();
  CHECK(process() == first);
  end_other_connections(database.open({}));
  CHECK(process() != first);

  sql::Database lent = pool.borrow();
  end_other_connections(database.open({}));
  CHECK(failure_of([&] { lent.integer("SELECT 1"); }) == unreachable);
  CHECK(process() != first);
}

TEST_CASE("no wait is for ever") {
  const TestDatabase database(true);
  database.open({}).execute("CREATE TABLE public.schema_version AS SELECT 0 AS version");
  Pool checks(database.url(), no_schema, Purpose::checks, 1);
  Pool requests(database.url(), no_schema, Purpose::requests, 2);
  sql::Database holder = requests.borrow();
  const sql::Transaction held(holder, sql::Access::write);
  Pool single(database.url(), no_schema, Purpose::requests, 1);
  const sql::Database lent = single.borrow();
  const auto start = [](const std::function<void()>& action) {
    return std::async(std::launch::async, [action] { return failure_of(action); });
  };
  auto silence = start([&] { checks.borrow().execute("SELECT pg_sleep(9)"); });
  auto lock = start([&] { requests.transact(sql::Access::shared_write, [](auto& /*unused*/) {}); });
  auto connection = start([&] { single.borrow(); });
  CHECK(silence.get() == unreachable);
  CHECK(lock.get() == busy);
  CHECK(connection.get() == busy);
}

TEST_CASE("a lax database still syncs our commits, and a failed transaction is no commit") {
  const TestDatabase database(true);
  const std::string name = database.url().substr(database.url().rfind('/') + 1);
  database.open({}).execute(("ALTER DATABASE " + name + " SET synchronous_commit = off").c_str());
  sql::Database connection = database.open({});
  CHECK(connection.integer("SELECT current_setting('synchronous_commit') = 'on'") == 1);
  sql::Transaction transaction(connection, sql::Access::write);
  try {
    connection.run("SELECT ?", std::string(1, '\0'));
    FAIL("it took a NUL in text");
  } catch (const sql::Error& error) {
    CHECK(store::refusal_for(error).reason() == "INVALID_FIELD");
  }
  CHECK_THROWS_AS(transaction.commit(), sql::Error);
}

TEST_CASE("a commit that gets no answer is reported as in doubt, and a repeat settles it") {
  Pair pair(true);
  const auto key = pair.first.token_key("t");
  pair.raw().execute(
      "CREATE FUNCTION die() RETURNS trigger LANGUAGE plpgsql AS"
      " 'BEGIN PERFORM pg_terminate_backend(pg_backend_pid()), pg_sleep(9); RETURN NULL; END';"
      "CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT ON spent_0 INITIALLY DEFERRED"
      " FOR EACH ROW EXECUTE FUNCTION die()");
  CHECK_HAS(complaint([&] { pair.first.spend(key, 1); }), "may have been made");
  pair.raw().execute("DROP TRIGGER at_commit ON spent_0");
  CHECK(pair.first.spend(key, 1).outcome == RedeemOutcome::accepted);
  CHECK(pair.second.spend(key, 1).repeat);
}

TEST_CASE("a purge drops a partition, and does not wait for a long reader") {
  Pair pair(true);
  const auto key = pair.first.token_key("t");
  sql::Database reader = pair.raw();
  {
    const sql::Transaction dump(reader, sql::Access::read);
    reader.execute("LOCK TABLE spent IN ACCESS SHARE MODE");
    CHECK_HAS(complaint([&] { pair.first.store->purge(*key); }), "another process");
    CHECK(pair.second.spend(pair.first.token_key("u"), 1).outcome == RedeemOutcome::accepted);
  }
  CHECK(postgres::has_partition(reader, "spent", 0));
  CHECK(pair.first.store->purge(*key));
  CHECK_FALSE(postgres::has_partition(reader, "spent", 0));
}

TEST_CASE("a replica reads only what has changed, unless the history is another") {
  Pair pair(true);
  pair.first.ring.create({"old"}, "");
  pair.second.catch_up();
  pair.first.ring.create({"new"}, "");
  const auto before = pair.second.ring.find("old");
  CHECK_FALSE(pair.second.store->callers_have_changed());
  CHECK(pair.second.catch_up());
  CHECK((pair.second.ring.find("old") == before && pair.second.ring.find("new")));

  // As if it were restored, and had since come as far again.
  pair.raw().execute(
      "DELETE FROM keys WHERE name = 'old'; DELETE FROM versions WHERE name = 'old';"
      "UPDATE changes SET stamp = DEFAULT");
  CHECK(pair.second.store->callers_have_changed());
  CHECK(pair.second.catch_up());
  CHECK_FALSE(pair.second.ring.find("old"));
}

TEST_CASE("a schema that is newer, or another program's, is refused") {
  Pair pair(true);
  const auto start = [&] { store::open_shared_store(pair.database.url(), pair.folder.path()); };
  pair.raw().execute("UPDATE schema_version SET version = 99");
  CHECK_HAS(complaint<std::invalid_argument>(start), "newer release");
  CHECK(refusal_of<Refusal>([&] { pair.first.catch_up(); }) == "STORAGE_FAILED");
  CHECK(refusal_of<Refusal>([&] { pair.first.store->suspend(); }) == "STORAGE_FAILED");
  pair.raw().execute("DROP TABLE schema_version");
  CHECK_HAS(complaint<std::invalid_argument>(start), "another program's");
  pair.raw().execute("DROP SCHEMA pairgate CASCADE");
  CHECK_HAS(complaint<std::invalid_argument>(start), "it is empty");
}

}  // namespace
}  // namespace pairgate::test
