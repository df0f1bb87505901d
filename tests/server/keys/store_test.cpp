#include <atomic>
#include <future>

#include "openssl/hkdf.hpp"
#include "restoring.hpp"
#include "store/backup.hpp"
#include "store/schema.hpp"
#include "support/catch.hpp"
#include "support/present.hpp"

namespace pairgate::test {
namespace {

namespace fs = std::filesystem;
using callers::Caller;

// A folder with the key "old" in a backup, and the key "new" made since.
struct BackedUp : Archived {
  BackedUp() {
    ring->create({"old"}, "");
    signature = sign("old");
    store::back_up(database, file);
    ring->create({"new"}, "");
  }

  void check_restored() const {
    CHECK(ring->size() == 1);
    CHECK(sign("old") == signature);
  }

  ScratchFolder elsewhere;
  fs::path file = elsewhere.path() / "backup";
  Bytes signature;
};

TEST_CASE("a wrong database URL is refused, and is never repeated") {
  CHECK(store::database_file("", "d") == "d/pairgate.db");
  CHECK(store::database_file("sqlite:a/b.db", "d") == "a/b.db");
  CHECK(store::database_file("sqlite:///a/b.db", "d") == "/a/b.db");
  for (const std::string url : {"mysql://u:hunter2@h/d", "password=hunter2",
                                "sqlite:", "sqlite://hunter2@h/d", "sqlite::memory:"}) {
    const auto message = complaint<std::invalid_argument>([&] { store::open_store(url, "d"); });
    CHECK(contains(message, "sqlite:PATH"));
    CHECK_FALSE(contains(message, "hunter2"));
  }
}

TEST_CASE_METHOD(BackedUp, "a database of schema 1 opens whole, and can then hold token keys") {
  const keys::WrappingKey key = wrapping_key();
  Bytes check(32);
  openssl::hkdf_sha256(check, key.bytes(), present(store->load_seal()).salt,
                       view_of("pairgate seal check 1"));
  sql::open_sqlite(file).run("UPDATE seal SET format = 1, key_check = ?", check);
  close();
  fs::remove(database);
  const sql::Schema first{store::schema().application_id, store::schema().migrations.first(1)};
  sql::open_database(database, first)
      .execute(("ATTACH '" + file.string() + R"(' AS later;
    INSERT INTO seal SELECT * FROM later.seal;
    INSERT INTO keys SELECT * FROM later.keys WHERE name = 'old';
    INSERT INTO versions SELECT * FROM later.versions WHERE name = 'old';
    INSERT INTO secrets SELECT * FROM later.secrets WHERE name = 'old';
    INSERT INTO callers VALUES ('admin', 0, 1), ('signer', 7, 1);
    INSERT INTO grants VALUES ('admin', 0, 'operation', 0, '*'), ('admin', 0, 'key', 0, '*'),
      ('signer', 0, 'operation', 0, 'sign'), ('signer', 0, 'key', 0, '*');)")
                   .c_str());
  reopen();
  check_restored();
  const std::vector<Caller> all = store->load_callers();
  REQUIRE(all.size() == 2);
  CHECK(all[0].grants.at(0).identities == std::vector<std::string>{"*"});
  CHECK((all[1].rate_limit == 7 && all[1].grants.at(0).identities.empty()));
  ring->create({"t", KeyPurpose::token}, "");
  reopen();
  CHECK(keys::sound(ring->token_keys())->size() == 1);
}

TEST_CASE_METHOD(Folder, "callers come back whole, and are replaced whole") {
  Caller full{"a'--", {{{"sign", "verify"}, {"z*", "a*"}}, {{"*"}, {}}}, 4'000'000'000, {}, 5};
  full.credentials = {{callers::Credential::Kind::certificate, {9}, {8}, 7, 6}, {.digest = {1}}};
  store->put_caller(full);
  store->put_caller({"b"});
  reopen();
  CHECK(store->load_callers() == std::vector<Caller>{full, {"b"}});
  store->put_caller({full.name});
  store->delete_caller("b");
  CHECK(store->load_callers() == std::vector<Caller>{{full.name}});
}

TEST_CASE_METHOD(Folder, "after an outside change, writes wait for the report and the reload") {
  const auto create = [&] { ring->create({"k"}, ""); };
  const auto put = [&] { store->put_caller({"c"}); };
  put();
  CHECK_FALSE(store->take_outside_change());
  edit("DELETE FROM callers");
  CHECK(refusal_of<Refusal>(create) == "STORAGE_FAILED");
  CHECK(ring->size() == 0);
  CHECK(store->take_outside_change());
  CHECK(refusal_of<Refusal>(create) == "STORAGE_FAILED");
  ring->load();
  CHECK(refusal_of<Refusal>(create) == "none");
  CHECK(refusal_of<Refusal>(put) == "STORAGE_FAILED");
  store->load_callers();
  CHECK(refusal_of<Refusal>(put) == "none");
  CHECK_FALSE(store->take_outside_change());
  CHECK_FALSE(store->problem());
}

TEST_CASE_METHOD(Folder, "a ring that cannot reload still signs, and changes nothing") {
  ring->create({"k"}, "");
  const Bytes signature = sign("k");
  edit(GENERATE("UPDATE seal SET salt = randomblob(32)", "PRAGMA user_version = 99"));
  CHECK_THROWS(refresh());
  CHECK(sign("k") == signature);
  CHECK(refusal_of<Refusal>([&] { ring->rotate("k", ""); }) == "STORAGE_FAILED");
}

TEST_CASE_METHOD(Folder, "nothing is acknowledged into a file that was deleted or replaced") {
  const fs::path file = database.string() + GENERATE("", "-wal");
  fs::remove(file);
  if (GENERATE(false, true)) std::ofstream(file).close();
  CHECK(contains(store->problem().value_or(""), "deleted or replaced"));
  CHECK(refusal_of<Refusal>([&] { ring->create({"k"}, ""); }) == "STORAGE_FAILED");
}

TEST_CASE_METHOD(Folder, "32 writers lose nothing, and each backup among them is consistent") {
  std::atomic<std::size_t> acknowledged = 0;
  std::atomic<bool> backups_done = false;
  std::vector<std::future<void>> writers;
  writers.reserve(32);
  for (int writer = 0; writer < 32; ++writer) {
    writers.push_back(std::async(std::launch::async, [&, writer] {
      for (int i = 0; i < 2 || (!backups_done && i < 100); ++i) {
        const std::string name = std::to_string(writer) + '/' + std::to_string(i);
        ring->create({name}, "");
        ++acknowledged;
        ring->rotate(name, "");
        store->put_caller({name});
      }
    }));
  }
  const ScratchFolder backups;
  for (const char* name : {"1", "2", "3"}) {
    const std::size_t before = acknowledged;
    const store::BackedUp made = store::back_up(database, backups.path() / name, wrapping_key());
    CHECK((made.opened_keys && made.tally.keys >= before));
    CHECK_NOTHROW(store::Backup(backups.path() / name, database));
    CHECK_FALSE(store->problem());
  }
  backups_done = true;
  for (auto& writer : writers) writer.get();
  reopen();
  CHECK(ring->size() == acknowledged);
  CHECK(store->load_callers().size() == acknowledged);
  CHECK(sealed_secrets(database).size() == 2 * acknowledged);
}

TEST_CASE_METHOD(BackedUp, "an offline restore replaces a missing or unreadable database") {
  const fs::path log = database.string() + "-wal";
  const std::string stale_log = read_file(log);
  close();
  std::string keeps;
  SECTION("missing, with its log left") {
    fs::remove(database);
    std::ofstream(log) << stale_log;
    keeps = stale_log;
  }
  SECTION("unreadable") {
    std::fstream(database).seekp(GENERATE(0, 100)) << std::string(3000, 'x');
    keeps = read_file(database);
  }
  CHECK((read_file(restore(file).kept) == keeps));
  check_restored();
}

}  // namespace
}  // namespace pairgate::test
