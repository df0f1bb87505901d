#include <array>
#include <fstream>
#include <future>

#include "progress/mark.hpp"
#include "progress/position.hpp"
#include "progress/tables.hpp"
#include "server_process/child_process.hpp"
#include "sqlite/durable.hpp"
#include "support/catch.hpp"
#include "watcher.hpp"

namespace pairgate::test {
namespace {

namespace fs = std::filesystem;
using progress::position_of;
using Kind = progress::Setback::Kind;

constexpr auto notes_script =
    progress::script<progress::sqlite_tables>("CREATE TABLE notes (note)");
constexpr std::array notes_scripts{notes_script.data()};

struct Machine {
  sql::Database open(const char* name = "live") const {
    return sql::open_database(folder.path() / name, {7, notes_scripts});
  }
  Watcher start(const Bytes& origin = {}) const { return {open(), state, origin}; }

  void copy(const char* from, const char* to) const {
    sql::Database source = open(from);
    sql::Database target = open(to);
    sql::replace_contents(target, source);
  }
  progress::Position position() const {
    sql::Database database = open();
    return position_of(database);
  }
  fs::path mark() const { return progress::mark_file(state, position().id); }

  // The file "old" then lacks one commit.
  void run_past_a_copy() const {
    start().write();
    copy("live", "old");
    start().write();
  }

  ScratchFolder folder;
  fs::path state = folder.path() / "state/pairgate";
};

TEST_CASE_METHOD(Machine, "a copy that is put back is noticed once, at the start") {
  run_past_a_copy();
  CHECK(start().check() == 0);
  copy("live", "newer");
  copy("old", "live");
  Watcher watcher = start();
  CHECK(watcher.progress.find_setback(watcher.database));
  CHECK(watcher.handled() == 0);
  REQUIRE(watcher.check() == 1);
  CHECK((watcher.setbacks[0].kind == Kind::behind && watcher.setbacks[0].had_mark));
  CHECK(watcher.handled() == 1);
  CHECK(start().check() == 0);

  // It lacks what the handler did, and all that followed.
  copy("newer", "live");
  CHECK(start().check() == 1);
}

TEST_CASE_METHOD(Machine, "no write or checked read comes before the handler") {
  run_past_a_copy();
  Watcher watcher = start();
  CHECK(watcher.check() == 0);
  copy("old", "live");
  watcher.handler_fails = true;
  CHECK_THROWS_WITH(watcher.write(), "the handler failed");
  CHECK(watcher.database.integer("SELECT count(*) FROM notes") == 1);
  watcher.handler_fails = false;
  watcher.write();
  CHECK(watcher.database.integer("SELECT note FROM notes WHERE rowid = 2") == -1);

  copy("old", "live");
  CHECK(watcher.reads_a_setback());
}

TEST_CASE_METHOD(Machine, "only a commit that changes a row is counted, and marked at once") {
  Watcher watcher = start();
  watcher.write();
  const std::int64_t count = position().count;
  CHECK(progress::marked_count(state, position().id) == count);
  progress::Write(watcher.progress, watcher.database).commit();
  {
    const progress::Write abandoned(watcher.progress, watcher.database);
    watcher.database.run("DELETE FROM notes");
  }
  CHECK(position().count == count);
  CHECK(progress::marked_count(state, position().id) == count);
}

TEST_CASE_METHOD(Machine, "a mark that lags, is missing or is torn raises no alarm") {
  run_past_a_copy();
  const Bytes ahead = progress::encode_mark({1000});
  std::vector<Bytes> marks{progress::encode_mark({1}), Bytes(600), progress::encode_mark({-1})};
  for (std::size_t i = 0; i < ahead.size(); ++i) {
    marks.emplace_back(ahead.data(), ahead.data() + i);
    marks.emplace_back(ahead)[i] ^= 1;
  }
  for (const Bytes& bytes : marks) {
    std::ofstream(mark()) << text_of(bytes);
    CHECK(start().check() == 0);
    CHECK(progress::marked_count(state, position().id) == position().count);
  }
  fs::remove_all(state);
  CHECK(start().check() == 0);
  copy("old", "live");
  CHECK(start().check() == 1);
}

TEST_CASE_METHOD(Machine, "a backup is a setback on any machine, unless a restore has lifted it") {
  run_past_a_copy();
  sql::Database old = open("old");
  progress::flag_as_backup(old);
  copy("old", "live");
  sql::Database restored = open();
  progress::lift(restored, state);
  CHECK(start().check() == 0);

  copy("old", "live");
  state += "-new";
  Watcher watcher = start();
  REQUIRE(watcher.check() == 1);
  CHECK((watcher.setbacks[0].kind == Kind::backup && !watcher.setbacks[0].had_mark));
  CHECK(start().check() == 0);
}

TEST_CASE_METHOD(Machine, "a database from before there were ids is known by its origin") {
  copy("live", "old");
  CHECK(start(bytes_of("here")).check() == 0);
  copy("old", "live");
  CHECK(start(bytes_of("elsewhere")).check() == 0);
  copy("old", "live");
  CHECK(start().check() == 0);
  copy("old", "live");
  CHECK(start(bytes_of("here")).check() == 1);
}

TEST_CASE_METHOD(Machine, "a state folder that cannot be written fails no commit") {
  std::ofstream(state.parent_path()) << "a file in its way";
  Watcher watcher = start();
  watcher.write();
  copy("live", "old");
  watcher.write();
  CHECK_THAT(watcher.progress.problem().value_or(""), Catch::Contains("--state"));
  copy("old", "live");
  CHECK(watcher.check() == 1);

  fs::remove(state.parent_path());
  watcher.check();
  CHECK_FALSE(watcher.progress.problem());
  CHECK(progress::marked_count(state, position().id) == position().count);
}

TEST_CASE_METHOD(Machine, "writers that share a file and a mark alarm nobody") {
  start().check();
  const auto work = [this] {
    Watcher watcher = start();
    for (int i = 0; i < 40; ++i) {
      watcher.write();
      watcher.check();
    }
    return watcher.setbacks.size();
  };
  std::array<std::future<std::size_t>, 4> writers;
  for (auto& writer : writers) writer = std::async(std::launch::async, work);
  for (auto& writer : writers) CHECK(writer.get() == 0);
  CHECK(progress::marked_count(state, position().id) == 161);
}

}  // namespace
}  // namespace pairgate::test
