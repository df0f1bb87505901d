#include "sqlite/checksums.hpp"

#include <sqlite3.h>
#include <unistd.h>

#include <array>
#include <fstream>

#include "sqlite/durable.hpp"
#include "support/catch.hpp"

namespace pairgate::sql {
namespace {

namespace fs = std::filesystem;

constexpr std::array numbers_script{R"(
CREATE TABLE numbers (n INTEGER PRIMARY KEY, square INTEGER, filler BLOB);
WITH RECURSIVE up(n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM up WHERE n < 100)
  INSERT INTO numbers SELECT n, n * n, zeroblob(100) FROM up)"};
constexpr Schema numbers_schema{43, numbers_script, true};
constexpr std::int64_t sum_of_squares = 338'350;

struct Numbers {
  Numbers() { fs::create_directory(folder); }
  ~Numbers() { fs::remove_all(folder); }

  Database open(Journal journal = Journal::log) const {
    return open_database(file, numbers_schema, journal);
  }

  void flip(std::uintmax_t offset, int bit) const {
    std::fstream bytes(file, std::ios::in | std::ios::out | std::ios::binary);
    const int byte = bytes.seekg(static_cast<std::streamoff>(offset)).get();
    bytes.seekp(static_cast<std::streamoff>(offset)).put(static_cast<char>(byte ^ (1 << bit)));
  }

  // As a program without our layer runs it.
  void run_outside(const std::string& script) const {
    sqlite3* connection = nullptr;
    REQUIRE(sqlite3_open(file.c_str(), &connection) == SQLITE_OK);
    CHECK(sqlite3_exec(connection, script.c_str(), nullptr, nullptr, nullptr) == SQLITE_OK);
    sqlite3_close(connection);
  }

  void make_without_checksums(const char* mode) const {
    run_outside(std::string("PRAGMA application_id = 43; PRAGMA user_version = 1;") +
                "PRAGMA journal_mode = " + mode + ';' + numbers_script[0]);
  }

  bool is_sound() const try {
    Database database = open_sqlite(file);
    check_pages(database);
    return database.integer("SELECT sum(square) FROM numbers") == sum_of_squares;
  } catch (const Error&) {
    return false;
  }

  bool is_refused() const try {
    Database database = open_sqlite(file);
    check_pages(database);
    return false;
  } catch (const Error&) {
    return true;
  }

  fs::path folder = fs::temp_directory_path() / ("pairgate-pages-" + std::to_string(getpid()));
  fs::path file = folder / "numbers.db";
};

TEST_CASE_METHOD(Numbers, "a bit that flips anywhere in a file is noticed") {
  const bool is_old = GENERATE(false, true);
  const Journal journal = GENERATE(Journal::log, Journal::rollback);
  if (is_old) make_without_checksums(journal == Journal::log ? "WAL" : "DELETE");
  open(journal);
  REQUIRE(is_sound());
  const auto check_flip = [&](std::uintmax_t offset, int bit) {
    flip(offset, bit);
    CAPTURE(offset, bit);
    CHECK(is_refused());
    flip(offset, bit);
  };
  for (int bit = 0; bit < 800; ++bit) check_flip(bit / 8, bit % 8);  // the header
  for (std::uintmax_t offset = 100; offset < fs::file_size(file); offset += 61)
    check_flip(offset, static_cast<int>(offset % 8));
  check_flip(fs::file_size(file) - 1, 0);
  CHECK(is_sound());
}

TEST_CASE_METHOD(Numbers, "a file that is cut short is noticed, as is a page in another's place") {
  open();
  SECTION("cut") { fs::resize_file(file, fs::file_size(file) - GENERATE(1, 8, 100, 4096)); }
  SECTION("misplaced") {
    std::fstream bytes(file, std::ios::in | std::ios::out | std::ios::binary);
    std::array<char, 4096> page{};
    bytes.seekg(std::streamoff{2} * 4096).read(page.data(), page.size());
    bytes.seekp(std::streamoff{3} * 4096).write(page.data(), page.size());
  }
  CHECK(is_refused());
}

TEST_CASE_METHOD(Numbers, "a bad page can be noted and read, and a rewrite accepts it") {
  open();
  flip(3 * 4096 - 20, 0);  // in a filler
  Database database = open_sqlite(file, BadPage::note);
  CHECK_FALSE(bad_page(database));
  CHECK(database.integer("SELECT sum(square) FROM numbers") == sum_of_squares);
  CHECK(bad_page(database) == 3);
  CHECK_THROWS_WITH(back_up(database, folder / "copy.db"), "page 3 fails its checksum");
  CHECK_FALSE(fs::exists(folder / "copy.db"));
  rewrite_with_checksums(database);
  CHECK_FALSE(bad_page(database));
  CHECK(is_sound());
}

TEST_CASE_METHOD(Numbers, "a backup has checksums, even of a file that has none") {
  make_without_checksums("WAL");
  {
    Database database = open_sqlite(file);
    REQUIRE_FALSE(has_checksums(database));
    back_up(database, folder / "copy.db");
  }
  file = folder / "copy.db";
  CHECK(is_sound());
  flip(3 * 4096 - 20, 0);
  CHECK(is_refused());
}

TEST_CASE_METHOD(Numbers, "a connection follows a file that gains checksums while it is open") {
  make_without_checksums("WAL");
  {
    Database early = open_sqlite(file);
    use_log(early);
    early.execute("UPDATE numbers SET filler = zeroblob(90)");
    open();
    CHECK(has_checksums(early));
    early.execute("UPDATE numbers SET filler = randomblob(120)");
  }
  CHECK(is_sound());
  flip(3 * 4096 - 20, 0);
  CHECK(is_refused());
}

TEST_CASE_METHOD(Numbers, "another program may look at a file after a crash, but not change it") {
  {
    Database database = open();
    empty_log(database);
    database.execute("UPDATE numbers SET filler = zeroblob(90) WHERE n = 1");
    for (const std::string suffix : {"", "-wal"})
      fs::copy_file(file.string() + suffix, folder / ("crashed.db" + suffix));
  }
  file = folder / "crashed.db";
  run_outside("SELECT count(*) FROM numbers");
  CHECK_FALSE(fs::exists(folder / "crashed.db-wal"));
  CHECK(is_sound());
  run_outside("UPDATE numbers SET square = 9999 WHERE n = 100");
  CHECK(is_refused());
}

TEST_CASE_METHOD(Numbers, "a scrub can be stopped") {
  open();
  Database database = open_sqlite(file);
  int reads = 0;
  before_each_read(database, [&] { return ++reads < 3; });
  CHECK_THROWS_AS(check_pages(database), Error);
  CHECK_FALSE(bad_page(database));
}

TEST_CASE_METHOD(Numbers, "no checkpoint copies the log while another connection writes") {
  Database writer = open();
  Database other = open();
  const auto copied = [&] {
    Statement row = other.query("PRAGMA wal_checkpoint(PASSIVE)");
    return row.next() ? row.integer(2) : -1;
  };
  {
    const Transaction writing(writer, Access::write);
    CHECK(copied() == 0);
    CHECK_FALSE(try_empty_log(other));
  }
  CHECK(copied() > 0);
  writer.execute("DELETE FROM numbers");
  CHECK(try_empty_log(other));
  writer.execute("INSERT INTO numbers (n) VALUES (1)");
}

}  // namespace
}  // namespace pairgate::sql
