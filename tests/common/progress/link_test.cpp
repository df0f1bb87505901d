// What a connection to PostgreSQL insists on.
#include <cstdlib>
#include <fstream>

#include "postgres/pool.hpp"
#include "postgres/url.hpp"
#include "server_process/child_process.hpp"
#include "server_process/test_database.hpp"
#include "support/catch.hpp"

namespace pairgate::test {
namespace {

using postgres::verifies_by_default;

constexpr postgres::Schema public_schema{"public", 0, {}};

// NOLINTBEGIN(concurrency-mt-unsafe): no other thread runs
struct Variable {
  Variable(const char* set, const std::string& value) : name(set) {
    setenv(name, value.c_str(), 1);
  }
  ~Variable() { unsetenv(name); }

  const char* name;
};
// NOLINTEND(concurrency-mt-unsafe)

// None of these is connected to.
TEST_CASE("TLS is verified off this machine, unless a mode was chosen") {
  for (const char* url :
       {"postgresql://db.invalid/d", "postgresql://127.0.0.1,db.invalid/d",
        "postgresql://127.0.0.1.invalid/d", "postgresql:///d?host=db.invalid",
        "postgresql://localhost/d?hostaddr=192.0.2.1", "postgresql://[2001:db8::1]/d"}) {
    INFO(url);
    CHECK(verifies_by_default(url));
  }
  for (const char* url :
       {"postgresql:///d", "postgresql://localhost/d", "postgresql://127.8.0.1:1,[::1]:2/d",
        "postgresql://%2Frun%2Fpostgresql/d", "postgresql://db.invalid/d?hostaddr=127.0.0.1",
        "postgresql://db.invalid/d?sslmode=disable", "postgresql://db.invalid/d?sslmode=prefer"}) {
    INFO(url);
    CHECK_FALSE(verifies_by_default(url));
  }
  {
    const Variable host("PGHOST", "db.invalid");
    CHECK(verifies_by_default("postgresql:///d"));
    const Variable mode("PGSSLMODE", "prefer");
    CHECK_FALSE(verifies_by_default("postgresql:///d"));
  }
  const ScratchFolder folder;
  std::ofstream(folder.path() / "services")
      << "[far]\nhost=db.invalid\n[lax]\nhost=db.invalid\nsslmode=disable\n";
  const Variable services("PGSERVICEFILE", folder.path() / "services");
  CHECK(verifies_by_default("postgresql://?service=far"));
  CHECK_FALSE(verifies_by_default("postgresql://?service=lax"));
}

TEST_CASE("a server that cannot prove its name is refused, with the remedy") {
  // The resolver takes this for loopback, but it is not written as loopback is.
  std::string url = TestDatabase(true).url();
  url.replace(url.find("127.0.0.1"), 9, "127.1");
  CHECK_THROWS_WITH(postgres::open_alone(url, public_schema), Catch::Contains("sslrootcert="));
  CHECK_NOTHROW(postgres::open_alone(url + "?sslmode=disable", public_schema));
}

TEST_CASE("synchronous_commit is raised to on, and never lowered") {
  const TestDatabase database(true);
  for (const std::string given : {"off", "local", "remote_write", "on", "remote_apply"}) {
    sql::Database connection = postgres::open_alone(
        database.url() + "?options=-csynchronous_commit%3D" + given, public_schema);
    const sql::Transaction writing(connection, sql::Access::write);
    sql::Statement row(connection, "SELECT current_setting('synchronous_commit')");
    REQUIRE(row.next());
    CHECK(row.text(0) == (given == "remote_apply" ? given : "on"));
  }
}

}  // namespace
}  // namespace pairgate::test
