// sql::Database on both drivers, and copying between them.
#include "fixture.hpp"
#include "postgres/copy.hpp"
#include "postgres/cursor.hpp"

namespace pairgate::test {
namespace {

using sql::Access;
using sql::Database;
using sql::Statement;

Database with_notes(bool is_postgres) {
  Database database = is_postgres ? TestDatabase(true).open({}, "public") : sql::sqlite_in_memory();
  database.execute(database.either("CREATE TABLE notes (n INTEGER, t TEXT, b BLOB) STRICT",
                                   "CREATE TABLE notes (n BIGINT, t TEXT, b BYTEA)"));
  return database;
}

TEST_CASE("values come back as they went in") {
  Database database = with_notes(GENERATE(false, true));
  const std::string text = "'); DROP TABLE notes; -- ? $1 é";
  const Bytes bytes{0, 255, 0};
  database.run("INSERT INTO notes VALUES (?, ?, ?), (-1, ?, ?), (7, NULL, NULL)", INT64_MIN, text,
               bytes, std::string_view(), Bytes());
  CHECK(database.changes() == 3);
  Statement row(database, "SELECT n, t, b, n < 0 FROM notes ORDER BY n");
  REQUIRE(row.next());
  CHECK((row.integer(0) == INT64_MIN && row.text(1) == text && row.bytes(2) == bytes));
  REQUIRE(row.next());
  CHECK((row.text(0) == "-1" && !row.is_null(1) && !row.is_null(2) && row.integer(3) == 1));
  REQUIRE(row.next());
  CHECK((row.is_null(1) && row.text(1).empty() && row.integer(3) == 0));
  CHECK_FALSE(row.next());
}

TEST_CASE("a sum is exact, or an error") {
  Database database = with_notes(GENERATE(false, true));
  CHECK(database.integer("SELECT sum(n) FROM notes") == 0);
  for (const std::int64_t number : std::array<std::int64_t, 7>{0, -1, 10'000, -100'000'000,
                                                               100'000'001, INT64_MIN, INT64_MAX}) {
    database.execute("DELETE FROM notes");
    database.run("INSERT INTO notes (n) VALUES (?)", number);
    CHECK(database.integer("SELECT sum(n) FROM notes") == number);
  }
  database.run("INSERT INTO notes (n) VALUES (1)");
  CHECK_THROWS_AS(database.integer("SELECT sum(n) FROM notes"), sql::Error);
}

TEST_CASE("a transaction that throws leaves nothing") {
  Database database = with_notes(GENERATE(false, true));
  const auto add = [](Database& each) { each.run("INSERT INTO notes (n) VALUES (1)"); };
  transact(database, Access::write, add);
  CHECK_THROWS(transact(database, Access::write, [&](Database& each) {
    add(each);
    each.run("SELECT nothing FROM nowhere");
  }));
  CHECK(database.integer("SELECT count(*) FROM notes") == 1);
}

TEST_CASE("PostgreSQL gets its own placeholders, and none of SQLite's hints") {
  CHECK(postgres::translated("? ?3 ? ?1 '?'' CROSS ' ?") == "$1 $3 $4 $1 '?'' CROSS ' $5");
  CHECK(postgres::translated("FROM a INDEXED BY a_by_b CROSS JOIN b ON x") == "FROM a JOIN b ON x");
}

TEST_CASE("a table is copied there and back, and a copy that differs is noticed") {
  Database original = with_notes(false);
  original.execute(
      "WITH RECURSIVE c(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM c WHERE i < 12000)"
      " INSERT INTO notes SELECT nullif(i % 9, 0), nullif(i % 7, 0), randomblob(i % 5) FROM c;"
      "INSERT INTO notes VALUES (0, '', x''), (NULL, NULL, NULL)");
  const postgres::Table table = postgres::tables_of(original).at(0);
  Database there = with_notes(true);
  Database back = with_notes(false);
  const sql::Transaction transaction(there, Access::write);
  CHECK(postgres::copy_rows(original, "notes", there, table) == 12'002);
  CHECK(postgres::copy_rows(there, "notes", back, table) == 12'002);
  const char* const sample =
      "SELECT sum(n * length(t) * length(b)) + count(n) + count(b) FROM notes";
  CHECK(back.integer(sample) == original.integer(sample));

  back.execute(
      "DELETE FROM notes; CREATE TRIGGER spoil AFTER INSERT ON notes WHEN new.t = '' BEGIN"
      " UPDATE notes SET t = NULL WHERE t = ''; END");
  CHECK_HAS(complaint([&] { postgres::copy_rows(there, "notes", back, table); }), "differs");
}

}  // namespace
}  // namespace pairgate::test
