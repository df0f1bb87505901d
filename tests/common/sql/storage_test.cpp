#include <unistd.h>

#include <array>
#include <fstream>
#include <sstream>

#include "sqlite/durable.hpp"
#include "support/catch.hpp"

namespace pairgate::sql {
namespace {

namespace fs = std::filesystem;

constexpr std::array scripts{"CREATE TABLE notes (body) ", "ALTER TABLE notes ADD size DEFAULT 7",
                             "CREATE TABLE half (x); not a statement"};

Schema up_to(std::size_t version) { return {42, std::span(scripts).first(version)}; }

struct Place {
  Place() { fs::create_directory(folder); }
  ~Place() { fs::remove_all(folder); }

  std::string bytes() const { return (std::ostringstream() << std::ifstream(file).rdbuf()).str(); }
  auto file_count() const { return std::distance(fs::directory_iterator(folder), {}); }

  fs::path folder = fs::temp_directory_path() / ("pairgate-storage-" + std::to_string(getpid()));
  fs::path file = folder / "it's a.db";
};

Error::Kind failure_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.kind();
  }
  throw std::logic_error("it did not fail");
}

TEST_CASE("bound values come back as they went in") {
  Database database = sqlite_in_memory();
  const std::string text("'); DROP TABLE t; --\0\xff", 22);
  const std::vector<std::uint8_t> bytes{0, 255, 0};
  Statement row(database, "SELECT ?, ?, ?, typeof(?), typeof(?)");
  REQUIRE(row.bind(INT64_MIN, text, bytes, std::string_view(), std::vector<std::uint8_t>()).next());
  CHECK(row.integer(0) == INT64_MIN);
  CHECK(row.text(1) == text);
  CHECK(row.bytes(2) == bytes);
  CHECK(row.text(3) + row.text(4) == "textblob");
  CHECK_FALSE(row.next());
}

TEST_CASE("rows are read into typed fields") {
  Database database = sqlite_in_memory();
  const char* const two_rows = "VALUES (?, 'one', x'0102'), (2, 'two', x'03')";
  Access kind{};
  std::string name;
  std::array<std::uint8_t, 2> pair{};
  Statement rows = database.query(two_rows, static_cast<int>(Access::write));
  REQUIRE(rows.next());
  rows.read(kind, name, pair);
  CHECK((kind == Access::write && name == "one" && pair[1] == 2));
  REQUIRE(rows.next());
  CHECK(failure_of([&] { rows.read(kind, name, pair); }) == Error::Kind::corrupt);

  CHECK(database.query(two_rows, 7).all(first_column<int>) == std::vector{7, 2});
  CHECK(database.query(two_rows, 7).first(first_column<int>) == 7);
  CHECK_FALSE(database.query("SELECT 1 WHERE 0").first(first_column<int>));
}

TEST_CASE_METHOD(Place, "a database is private, logged, synced and overwrites what it deletes") {
  Database database = open_database(file, up_to(1));
  for (const char* suffix : file_suffixes) {
    CHECK(static_cast<int>(fs::status(file.string() + suffix).permissions()) == 0600);
  }
  CHECK(database.integer("PRAGMA synchronous") == 2);
  CHECK(database.integer("PRAGMA secure_delete") == 1);
}

TEST_CASE_METHOD(Place, "only a committed transaction lasts") {
  Database database = open_database(file, up_to(1));
  for (const int value : {1, 2, 4}) {
    Transaction change(database, Transaction::Kind::write);
    database.run("INSERT INTO notes VALUES (?)", value);
    if (value != 2) change.commit();
  }
  CHECK(open_sqlite(file).integer("SELECT sum(body) FROM notes") == 5);
}

TEST_CASE_METHOD(Place, "migrations keep the rows, and one that fails leaves no trace") {
  open_database(file, up_to(1)).run("INSERT INTO notes VALUES ('kept')");
  CHECK_THROWS_AS(open_database(file, up_to(3)), Error);
  Database database = open_sqlite(file);
  CHECK(schema_version(database, up_to(3)) == 2);
  CHECK(database.integer("SELECT size FROM notes WHERE body = 'kept'") == 7);
  CHECK(database.integer("SELECT count(*) FROM sqlite_schema WHERE name = 'half'") == 0);
}

TEST_CASE_METHOD(Place, "a newer or foreign database is refused untouched") {
  std::string cause = "newer release";
  SECTION("newer") { open_database(file, up_to(2)); }
  SECTION("newer, with the log that a crash left") {
    Database live = open_database(folder / "live", up_to(2));
    fs::copy(folder / "live", file);
    fs::copy(folder / "live-wal", file.string() + "-wal");
    fs::copy(folder / "live-shm", file.string() + "-shm");
  }
  SECTION("another application's") {
    open_database(file, {43, up_to(1).migrations});
    cause = "another program";
  }
  SECTION("with tables but no owner") {
    std::ofstream(file).close();
    open_sqlite(file).execute(scripts[0]);
    cause = "another program";
  }
  const std::string before = bytes();
  const auto files_before = file_count();
  try {
    open_database(file, up_to(1));
    FAIL("it opened");
  } catch (const WrongSchema& error) {
    CHECK(std::string(error.what()).find(cause) != std::string::npos);
  }
  CHECK(bytes() == before);
  CHECK(file_count() == files_before);
}

TEST_CASE_METHOD(Place, "errors tell full, busy and corrupt apart") {
  {
    Database database = open_database(file, up_to(1));
    database.execute("PRAGMA max_page_count = 4; PRAGMA busy_timeout = 0");
    CHECK(failure_of([&] { database.run("INSERT INTO notes VALUES (zeroblob(99999))"); }) ==
          Error::Kind::full);
    CHECK(failure_of([&] { database.run("SELECT * FROM nowhere"); }) == Error::Kind::other);
    Database other = open_sqlite(file);
    const Transaction holder(other, Transaction::Kind::write);
    CHECK(failure_of([&] { database.run("DELETE FROM notes"); }) == Error::Kind::busy);
    CHECK_FALSE(try_empty_log(database));
  }
  std::fstream(file).seekp(4096) << "the second page";
  CHECK(failure_of([&] {
          Database damaged = open_sqlite(file);
          check_integrity(damaged);
        }) == Error::Kind::corrupt);
  std::fstream(file) << "the header";
  CHECK(failure_of([&] { open_database(file, up_to(1)); }) == Error::Kind::corrupt);
}

TEST_CASE_METHOD(Place, "a backup is one private file, and replaces nothing") {
  Database database = open_database(folder / "live", up_to(1));
  database.run("INSERT INTO notes VALUES (1)");
  back_up(database, file);
  database.run("INSERT INTO notes VALUES (2)");
  CHECK_THROWS_AS(back_up(database, file), Error);

  CHECK(static_cast<int>(fs::status(file).permissions()) == 0600);
  Database copy = open_sqlite(file);
  CHECK(schema_version(copy, up_to(1)) == 1);
  CHECK(copy.integer("SELECT sum(body) FROM notes") == 1);
  CHECK(file_count() == 4);  // with the three of the live one
}

TEST_CASE_METHOD(Place, "a copy locks writers out first, and can be called off") {
  Database target = open_database(file, up_to(1));
  target.run("INSERT INTO notes VALUES (1)");
  Database source = sqlite_in_memory();
  migrate(source, up_to(1));
  Database other = open_sqlite(file);
  other.execute("PRAGMA busy_timeout = 0");

  CHECK(failure_of([&] {
          replace_contents(target, source, [&] { other.run("DELETE FROM notes"); });
        }) == Error::Kind::busy);
  CHECK(other.integer("SELECT count(*) FROM notes") == 1);
  replace_contents(target, source);
  CHECK(other.integer("SELECT count(*) FROM notes") == 0);
}

}  // namespace
}  // namespace pairgate::sql
