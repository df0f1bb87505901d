// Restores, of keys and of damaged files. tests/replicas has them on the running programs.
#include <algorithm>

#include "restoring.hpp"
#include "store/salvage.hpp"
#include "store/soundness.hpp"
#include "support/catch.hpp"
#include "support/seeded.hpp"

namespace pairgate::test {
namespace {

namespace fs = std::filesystem;

// With "old" and the token key "t" in a backup, and "new" made since.
struct Merging : Archived {
  Merging() {
    ring->create({"old"}, "");
    ring->create({"t", KeyPurpose::token}, "");
    old_signature = sign("old");
    back_up();
    ring->create({"new"}, "");
    new_signature = sign("new");
  }

  // Stands for that many spends, each under the first token key.
  void add_spends(int count) const {
    sql::Database raw = sql::open_sqlite(database);
    sql::Transaction change(raw, sql::Access::write);
    raw.run(
        "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)"
        " INSERT INTO spent SELECT 0, randomblob(16), randomblob(16) FROM n",
        count);
    store::rebuild_sums(raw);
    change.commit();
  }

  std::int64_t count(const std::string& rows) const {
    return sql::open_sqlite(database).integer("SELECT count(*) FROM " + rows);
  }

  void check_sound() const {
    CHECK(ring->faults().empty());
    CHECK(sign("old") == old_signature);
    sql::Database raw = sql::open_sqlite(database);
    sql::transact(raw, sql::Access::read, store::check_whole);
  }

  void write_database(const std::string& bytes) {
    lose();
    std::ofstream(database, std::ios::binary) << bytes;
  }

  std::string conflict() {
    return complaint<keys::Conflict>([&] { restore(); });
  }

  Bytes old_signature;
  Bytes new_signature;
};

TEST_CASE_METHOD(Merging, "a restore over a whole database changes nothing") {
  ring->disable("old", 1);
  back_up("disabled");
  ring->enable("old", 1);
  if (GENERATE(true, false)) close();
  const store::Restored restored = restore(saved("disabled"));
  CHECK_FALSE(restored.merged.setback);
  CHECK((restored.kept.empty() && restored.merged.suspended == 0));
  check_sound();
  CHECK(sign("new") == new_signature);
}

TEST_CASE_METHOD(Merging, "two databases that have diverged lose nothing, in either order") {
  ring->rotate("old", "");
  ring->disable("old", 2);
  ring->create({"gone"}, "");
  destroy("gone");
  ring->create({"u", KeyPurpose::token}, "");
  add_spends(3);
  back_up("left");
  lose();
  restore();
  ring->create({"mail", KeyPurpose::ibe}, "");
  destroy("old");
  add_spends(4);
  back_up("right");

  const bool is_left_first = GENERATE(true, false);
  lose();
  restore(saved(is_left_first ? "left" : "right"));
  if (GENERATE(true, false)) close();
  const store::Restored restored = restore(saved(is_left_first ? "right" : "left"));
  CHECK(restored.merged.ledger.spends == (is_left_first ? 4U : 3U));
  CHECK(restored.merged.suspended == 2);
  CHECK(count("spent") == 7);
  CHECK(state_of("old", 1) == KeyState::destroyed);
  CHECK(state_of("old", 2) == KeyState::disabled);
  CHECK(state_of("gone") == KeyState::destroyed);
  CHECK((state_of("mail") == KeyState::enabled && state_of("u") == KeyState::enabled));
  CHECK(sign("new") == new_signature);
  CHECK(ring->rotate("old", "").version == 3);
}

TEST_CASE_METHOD(Merging, "a token key that either has purged stays closed") {
  add_spends(3);
  back_up("open");
  refresh();
  REQUIRE(store->purge(*ring->token_keys()->find("t", 1)));
  back_up("purged");
  const bool is_purged_first = GENERATE(true, false);
  lose();
  restore(saved(is_purged_first ? "purged" : "open"));
  restore(saved(is_purged_first ? "open" : "purged"));
  CHECK(count("token_keys WHERE standing >= 2") == 1);
  check_sound();
}

TEST_CASE_METHOD(Merging, "what is corrupt in the database is mended from the backup") {
  edit(GENERATE("UPDATE secrets SET sealed = x'' WHERE name = 'old'",
                "UPDATE keys SET purpose = 9 WHERE name = 'old'",
                "UPDATE versions SET name = 'olf' WHERE name = 'old'",
                "UPDATE versions SET version = 5 WHERE name = 'old'",
                "UPDATE versions SET public_key = x'01' WHERE name = '(token list)'",
                "UPDATE token_keys SET signature = x''", "UPDATE token_keys SET standing = 8",
                "UPDATE token_keys SET issued = 8", "UPDATE seal SET salt = randomblob(32)",
                "DELETE FROM seal"));
  if (GENERATE(true, false)) close();
  CHECK(restore().merged.setback.has_value());
  check_sound();
  CHECK(sign("new") == new_signature);
  CHECK((ring->size() == 3 && keys::sound(ring->token_keys())->size() == 1));
}

TEST_CASE_METHOD(Merging, "a version that is corrupt in the backup spoils nothing") {
  sql::open_sqlite(saved("backup")).execute("UPDATE secrets SET sealed = x'' WHERE name = 'old'");
  CHECK_FALSE(restore().merged.setback);
  check_sound();
}

TEST_CASE_METHOD(Merging, "damage neither revives a version nor frees its number") {
  destroy("old");
  edit("UPDATE versions SET create_time = 1 WHERE name IN ('old', 'new')");
  const store::Restored restored = restore();
  CHECK(state_of("old") == KeyState::disabled);
  CHECK(restored.merged.keys.corrupt.at(0).name == "new");
  CHECK(refusal_of<Refusal>([&] { ring->create({"new"}, ""); }) == "KEY_EXISTS");
}

TEST_CASE_METHOD(Merging, "different keys under one name are refused, and nothing changes") {
  ring->create({"u", KeyPurpose::token}, "");
  fs::rename(saved("backup"), saved("first"));
  back_up();
  lose();
  std::string cause;
  SECTION("a version") {
    restore(saved("first"));
    ring->create({"new"}, "");
    cause = "version 1 of key \"new\" is a different key";
  }
  SECTION("a purpose") {
    restore(saved("first"));
    ring->create({"new", KeyPurpose::ibe}, "");
    cause = "another purpose";
  }
  SECTION("a list") {
    restore(saved("first"));
    ring->create({"v", KeyPurpose::token}, "");
    cause = "forked";
  }
  SECTION("a server") {
    reopen();
    ring->create({"unrelated"}, "");
    cause = "different servers";
  }
  CHECK(contains(conflict(), cause));
  CHECK_FALSE(refresh());
}

TEST_CASE_METHOD(Merging, "a new server's database takes a backup, under its own wrapping key") {
  lose();
  const keys::WrappingKey key = wrapping_key(GENERATE('1', '2'));
  reopen(key);
  if (GENERATE(true, false)) close();
  CHECK(restore(saved("backup"), key).merged.suspended == 1);
  check_sound();
  ring->rotate("t", "");
  reopen(key);
  CHECK(keys::sound(ring->token_keys())->size() == 2);
}

TEST_CASE_METHOD(Merging, "keys under a wrapping key that is not given are kept for later") {
  const keys::WrappingKey other = wrapping_key('2');
  CHECK(contains(complaint([&] { restore(saved("backup"), other); }), "another wrapping key"));
  back_up("newer");
  lose();
  restore(saved("newer"), other);
  add_spends(2);
  close();

  const store::Restored restored = restore();
  CHECK((restored.merged.was_locked && state_of("new") == KeyState::corrupt));
  CHECK(count("spent") == 2);
  restore(restored.kept, wrapping_key(), other);
  check_sound();
  CHECK(sign("new") == new_signature);
}

TEST_CASE_METHOD(Merging, "a flipped bit in any page costs at most the record that it is in") {
  add_spends(300);
  close();
  const std::string whole = read_file(database);
  Seeded random;
  constexpr std::size_t page = 4096;
  for (std::size_t start = page; start < whole.size(); start += page) {
    // Rows lie at a page's end, and the first bytes of one say where the rest of it is.
    const std::size_t place = start + page - 1 - random.below(24);
    CAPTURE(place);
    std::string damaged = whole;
    damaged[place] = static_cast<char>(damaged[place] ^ 1 << random.below(8));
    write_database(damaged);
    const store::Restored restored = restore();
    CHECK((read_file(restored.kept) == damaged));
    fs::remove(restored.kept);
    CHECK(sign("old") == old_signature);
    CHECK((ring->find("new") != nullptr && count("spent") >= 299));
    CHECK(store->standings().at(0) == keys::Standing::suspended);
    CHECK_FALSE(store::damage_in(database));
  }
}

TEST_CASE_METHOD(Merging, "spends are salvaged from between bad pages, and from a short file") {
  add_spends(5000);
  close();
  std::string bytes = read_file(database);
  constexpr std::size_t page = 4096;
  constexpr std::int64_t most_in_a_page = page / 32;
  SECTION("three pages are overwritten") {
    for (const std::size_t back : {10, 20, 30})
      bytes.replace(bytes.size() - back * page, page, page, 'x');
  }
  SECTION("three pages are cut off") { bytes.resize(bytes.size() - 3 * page + 100); }
  write_database(bytes);
  if (GENERATE(true, false)) {
    restore();
  } else {
    store::Backup backup(saved("backup"), database);
    const keys::WrappingKey key = wrapping_key();
    backup.unlock(key);
    backup.restore_to_sqlite({.key = key, .state = archive.path(), .is_served = true});
    reopen();
  }
  check_sound();
  CHECK(sign("new") == new_signature);
  CHECK(count("spent") >= 5000 - 3 * most_in_a_page);
}

TEST_CASE_METHOD(Merging, "a destroyed secret leaves every copy that lies beside the database") {
  const std::vector<std::string> sealed = sealed_secrets(database);
  const std::string name = database.string();
  back_up("newer");
  for (const char* suffix : {".replaced-1", ".replaced-2", ".replaced-3", ".restoring",
                             ".replaced-4-wal", ".replaced-5.partial-a1b2c3"})
    fs::copy_file(saved("newer"), name + suffix);
  std::fstream(name + ".replaced-2").seekp(-4096, std::ios::end) << std::string(99, 'x');
  std::fstream(name + ".replaced-3") << "no header";
  // As a restore of the first release leaves a database whose server was killed.
  fs::copy_file(name + "-wal", name + ".replaced-6-wal");
  fs::copy_file(name, name + ".replaced-6");

  SECTION("by destroy") { destroy("old"); }
  SECTION("by a backup that knows of it") {
    Archived twin;
    twin.restore(saved("newer"));
    twin.destroy("old");
    twin.back_up();
    CHECK(restore(twin.saved("backup")).unerased.empty());
  }
  close();
  CHECK_FALSE(contains(all_bytes(scratch.path()), sealed.front()));
  for (const char* suffix : {".replaced-1", ".replaced-2", ".replaced-6"})
    CHECK(sealed_secrets(name + suffix).back() == sealed.back());
}

TEST_CASE_METHOD(Merging, "a backup that is not sound is refused, naming the cause") {
  const fs::path file = saved("backup");
  const auto cause = [&] {
    return complaint<std::invalid_argument>([&] { store::Backup{file, database}; });
  };
  CHECK_THROWS_AS(store::Backup(file, database).unlock(wrapping_key('2')), keys::WrongWrappingKey);
  sql::open_sqlite(file).execute("UPDATE token_keys SET issued = 1");
  CHECK(contains(cause(), "meters"));
  sql::open_sqlite(file).execute("PRAGMA user_version = 99");
  CHECK(contains(cause(), "newer release"));
  fs::resize_file(file, fs::file_size(file) / 2);
  CHECK(contains(cause(), "damaged"));
  fs::resize_file(file, 0);
  CHECK(contains(cause(), "empty"));
  fs::remove(file);
  CHECK(contains(cause(), "no such file"));
}

TEST_CASE_METHOD(Merging, "no backup is made of a database that is damaged") {
  add_spends(3);
  const auto [change, cause] = GENERATE(
      std::pair("UPDATE secrets SET sealed = x'' WHERE name = 'new'", "key \"new\" is corrupt"),
      std::pair("UPDATE token_keys SET signature = x''", "list of token keys"),
      std::pair("DELETE FROM seal", "sealed"), std::pair("DELETE FROM spent", "spent"));
  edit(change);
  CHECK(contains(complaint([&] { back_up("next"); }), cause));
  CHECK(std::ranges::none_of(fs::directory_iterator(archive.path()), [](const auto& entry) {
    return entry.path().filename().string().starts_with("next");
  }));
}

}  // namespace
}  // namespace pairgate::test
