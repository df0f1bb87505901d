// Callers' records: their tags, their holds, and merging two databases' for a restore.
#include <fmt/format.h>

#include <functional>
#include <memory>

#include "callers/grants.hpp"
#include "callers/registry.hpp"
#include "fixture.hpp"
#include "keys/reseal.hpp"
#include "openssl/hkdf.hpp"
#include "postgres/copy.hpp"
#include "store/caller_tables.hpp"
#include "store/schema.hpp"

namespace pairgate::test::of_callers {
namespace {

using Names = std::vector<std::string>;
using Action = std::function<void(sql::Database&)>;

keys::WrappingKey key_of(char digit) {
  return keys::WrappingKey::from_hex(std::string(64, digit), "the test");
}

// A server's callers. Each credential is named by the first byte of its digest.
struct Site {
  explicit Site(bool is_postgres) : database(is_postgres) { start(); }

  void start(char key_digit = '1') {
    registry.reset();
    ring.reset();
    store = Replica::open(database.url(), folder.path());
    ring = std::make_unique<keys::KeyRing>(*store, key_of(key_digit));
    registry =
        std::make_unique<callers::Registry>(*store, Names{"sign", "verify", "callers.manage"});
    reload();
  }
  void reload() const {
    store->take_outside_change();
    ring->load();
    registry->load();
  }

  sql::Database raw() const { return database.open(folder.path() / "pairgate.db"); }
  keys::Sealer sealer() const { return {key_of('1'), store->load_seal()}; }
  void write(const Action& action) const {
    sql::Database opened = raw();
    sql::transact(opened, sql::Access::write, action);
  }
  void edit(const std::string& script) const {
    write([&](sql::Database& opened) { opened.execute(script); });
  }
  void hold() const {
    write(store::hold_credentials);
    reload();
  }

  void add(const std::string& name, std::uint8_t credential, const Names& keys = {"*"}) const {
    registry->create(name, {{{"sign"}, keys}}, 0);
    registry->add_credential(name, {.digest = {credential}});
  }
  void narrow(const std::string& name, const Names& keys) const {
    registry->update(name, std::vector<callers::Grant>{{{"sign"}, keys}}, {});
  }
  // For each credential: whom it is served as, or why not.
  Names served(std::initializer_list<std::uint8_t> credentials) const {
    Names answers;
    for (const std::uint8_t each : credentials) {
      constexpr auto kind = callers::Credential::Kind::api_key;
      const auto caller = registry->identify(kind, {each});
      answers.push_back(caller ? caller->name : refusal_of<Refusal>([&] {
        registry->refuse_if_doubted(kind, {each});
      }));
    }
    return answers;
  }
  bool may_sign(const std::string& name, const std::string& key) const {
    return callers::allows(*registry->get(name), "sign", key);
  }

  // As someone who keeps rows to put back later.
  void keep(const Names& tables) const {
    for (const std::string& table : tables)
      edit(fmt::format("CREATE TABLE kept_{0} AS SELECT * FROM {0}", table));
    reload();
  }
  void put_back(const std::string& table, const std::string& where = "true") const {
    edit("DELETE FROM " + table + " WHERE " + where + "; INSERT INTO " + table +
         " SELECT * FROM kept_" + table + " WHERE " + where);
  }

  // As the first release left it.
  void remove_tags() const {
    keys::Seal seal = sealer().seal();
    const auto key = key_of('1');
    openssl::hkdf_sha256(seal.check, key.bytes(), seal.salt, view_of("pairgate seal check 1"));
    write([&](sql::Database& opened) {
      opened.run("UPDATE seal SET format = 1, key_check = ?", seal.check);
      opened.execute(
          "DELETE FROM caller_states; DELETE FROM caller_root; DELETE FROM caller_history;"
          "DELETE FROM revoked_credentials");
    });
  }

  // Runs `action` on this one's database and the other's.
  template <class Both>
  void with(const Site& other, const Both& action) const {
    sql::Database theirs = other.raw();
    const keys::Sealer own_sealer = sealer();
    const keys::Sealer their_sealer = other.sealer();
    const sql::Transaction moment(theirs, sql::Access::read);
    write([&](sql::Database& own) {
      action(store::Sealed{own, own_sealer}, store::Sealed{theirs, their_sealer});
    });
  }
  // For a new one on SQLite.
  void copy(const Site& other) const {
    with(other, [](store::Sealed into, store::Sealed from) {
      for (const postgres::Table& table : postgres::tables_of(into.database)) {
        if (table.name.starts_with("caller") || table.name.ends_with("credentials") ||
            table.name == "grants")
          postgres::copy_rows(from.database, table.name, into.database, table);
      }
      store::reseal_callers(into.database, from.sealer, into.sealer);
    });
    reload();
  }
  Names merge(const Site& other) const {
    Names cut;
    with(other, [&](auto into, auto from) { cut = store::merge_callers(into, from); });
    reload();
    return cut;
  }
  bool lacks(const Site& other) const {
    bool found = false;
    with(other, [&](auto own, auto theirs) { found = store::lacks_caller_changes(own, theirs); });
    return found;
  }

  TestDatabase database;
  ScratchFolder folder;
  std::unique_ptr<store::Store> store;
  std::unique_ptr<keys::KeyRing> ring;
  std::unique_ptr<callers::Registry> registry;
};

struct Staffed : Site {
  Staffed() : Site(GENERATE(false, true)) {
    add("ann", 1, {"a"});
    add("bob", 2);
  }
};

constexpr const char* corrupt = "CALLER_CORRUPT";
constexpr const char* held = "CREDENTIAL_HELD";
constexpr const char* unknown = "none";

TEST_CASE_METHOD(Staffed, "an altered caller is served nothing, and stops no other") {
  edit(GENERATE("UPDATE grants SET value = '*' WHERE caller = 'ann'",
                "UPDATE grants SET field = 'identity' WHERE caller = 'ann' AND field = 'key'",
                "INSERT INTO grants VALUES ('ann', 1, 'operation', 0, 'verify')",
                "UPDATE callers SET rate_limit = 9 WHERE name = 'ann'",
                "UPDATE callers SET token_quota = 9 WHERE name = 'ann'",
                "UPDATE credentials SET expire_time = 9000000000 WHERE caller = 'ann'",
                "INSERT INTO credentials SELECT 'ann', 1, kind, digest, certified_key, 0, 0"
                " FROM credentials WHERE caller = 'bob'",
                "UPDATE caller_states SET revision = revision + 1 WHERE name = 'ann'",
                "UPDATE caller_states SET tag = (SELECT tag FROM caller_states WHERE name = 'bob')",
                "DELETE FROM caller_states WHERE name = 'ann'"));
  start();
  CHECK(served({1, 2}) == Names{corrupt, "bob"});
  CHECK(registry->get("ann")->grants.empty());
  CHECK(registry->problems().size() == 1);
  CHECK(refusal_of<Refusal>([&] { registry->add_credential("ann", {.digest = {3}}); }) == corrupt);

  // Neither another change nor a confirmation makes it good.
  add("cat", 4);
  registry->confirm_all();
  start();
  CHECK(served({1, 2, 4}) == Names{corrupt, "bob", "cat"});
  add("ann", 5);
  start();
  CHECK(served({1, 2, 5}) == Names{unknown, "bob", "ann"});
  CHECK(registry->problems().empty());
}

TEST_CASE_METHOD(Staffed, "rows cannot be moved to another caller, or copied to a new one") {
  add("cat", 3);
  SECTION("moved") {
    edit("UPDATE credentials SET caller = 'bob', position = 1 WHERE caller = 'ann'");
    start();
    CHECK(served({1, 2, 3}) == Names{corrupt, corrupt, "cat"});
  }
  SECTION("copied") {
    edit(
        "INSERT INTO callers SELECT 'eve', 0, create_time, 0 FROM callers WHERE name = 'bob';"
        "INSERT INTO caller_states SELECT 'eve', revision, doubts, tag FROM caller_states"
        " WHERE name = 'bob';"
        "INSERT INTO credentials SELECT 'eve', 0, kind, digest, certified_key, create_time, 0"
        " FROM credentials WHERE caller = 'bob'");
    start();
    CHECK_FALSE(registry->get("eve")->is_sound());
    registry->remove("eve");
    CHECK(served({1, 2, 3}) == Names{"ann", "bob", "cat"});
    start();
    CHECK(registry->problems().empty());
  }
}

TEST_CASE_METHOD(Staffed, "a record that was valid once cannot be put back") {
  keep({"callers", "grants", "credentials", "caller_states", "caller_root"});
  if (GENERATE(false, true)) {
    narrow("bob", {"b"});
  } else {
    registry->remove("bob");
    put_back("callers", "name = 'bob'");
  }
  put_back("grants", "caller = 'bob'");
  put_back("credentials", "caller = 'bob'");
  SECTION("alone") {}
  SECTION("with its state") { put_back("caller_states"); }
  start();
  CHECK(served({1, 2}) == Names{"ann", corrupt});
  add("cat", 3);
  start();
  CHECK(served({1, 2, 3}) == Names{"ann", corrupt, "cat"});
}

TEST_CASE_METHOD(Staffed, "when it cannot be told what was put back, all is held") {
  keep({"grants", "caller_states", "caller_root"});
  narrow("ann", {"x"});
  narrow("bob", {"x"});
  put_back("grants");
  put_back("caller_states");
  SECTION("two callers") { start(); }
  SECTION("with the root, under a server that has seen a later one") {
    put_back("caller_root");
    reload();
  }
  CHECK(served({1, 2}) == Names{held, held});
}

TEST_CASE_METHOD(Staffed, "a hold needs no key, and ends only by a confirmation") {
  keep({"caller_states", "caller_root"});
  hold();
  CHECK(served({1, 2}) == Names{held, held});
  registry->add_credential("ann", {.digest = {3}});
  start();
  CHECK(served({1, 2, 3}) == Names{held, held, "ann"});
  CHECK(registry->get("ann")->grants_in_doubt);

  SECTION("confirmed") {
    CHECK(registry->confirm(Names{"bob"}) == 1);
    start();
    CHECK(served({1, 2}) == Names{held, "bob"});
    CHECK(registry->confirm_all() == 1);
    start();
    CHECK(served({1, 2, 3}) == Names{"ann", "bob", "ann"});
    CHECK(registry->problems().empty());
  }
  SECTION("edited") {
    SECTION("its bits") { edit("UPDATE caller_states SET doubts = 0 WHERE name = 'bob'"); }
    SECTION("its state") { put_back("caller_states", "name = 'bob'"); }
    SECTION("the root") { put_back("caller_root"); }
    start();
    CHECK(served({2}) != Names{"bob"});
  }
}

TEST_CASE_METHOD(Staffed, "a record that was corrupt during a hold does not escape it") {
  edit("UPDATE callers SET rate_limit = 9 WHERE name = 'ann'");
  hold();
  add("cat", 3);
  edit("UPDATE callers SET rate_limit = 0 WHERE name = 'ann'");
  start();
  CHECK(served({1, 2, 3}) == Names{corrupt, held, "cat"});
}

TEST_CASE_METHOD(Staffed, "records with no tags are trusted at the first start, and never again") {
  remove_tags();
  const bool is_held = GENERATE(false, true);
  if (is_held) write(store::hold_credentials);
  start();
  CHECK(served({1, 2}) == (is_held ? Names{held, held} : Names{"ann", "bob"}));
  CHECK(sealer().seal().format == 2);
  registry->confirm_all();

  edit("UPDATE grants SET value = '*'; DELETE FROM caller_states; DELETE FROM caller_root");
  SECTION("with the tags alone taken away") {
    start();
    CHECK(served({1, 2}) == Names{corrupt, corrupt});
  }
  SECTION("with the format set back") {
    edit("UPDATE seal SET format = 1");
    CHECK_THROWS_AS(start(), std::invalid_argument);
  }
  SECTION("with the seal of an old backup") {
    remove_tags();
    GENERATE(false, true) ? start() : reload();
    CHECK(served({1, 2}) == Names{held, held});
  }
}

TEST_CASE_METHOD(Staffed, "a rewrap keeps each caller as it was") {
  hold();
  add("cat", 3);
  registry->confirm(Names{"ann"});
  edit("UPDATE callers SET rate_limit = 9 WHERE name = 'cat'");
  reload();
  keys::rewrap(*store, key_of('1'), [] { return key_of('2'); });
  start('2');
  CHECK(served({1, 2, 3}) == Names{"ann", held, corrupt});
}

TEST_CASE_METHOD(Staffed, "an administrator written with no key is served only at its machine") {
  registry->reset_administrator("admin", {.digest = {7}});
  const auto keyless = Replica::open(database.url(), folder.path());
  callers::Registry resetting(*keyless, {});
  resetting.load();
  resetting.reset_administrator("admin", {.digest = {8}});

  std::uint8_t own = 7;
  registry->trust_administrator([&] { return callers::Credential{.digest = {own}}; });
  reload();
  CHECK(served({1, 7, 8}) == Names{"ann", unknown, corrupt});
  own = 8;
  registry->reinstate_administrator();
  start();
  CHECK(served({1, 7, 8}) == Names{"ann", unknown, "admin"});
}

TEST_CASE_METHOD(Staffed, "a merge keeps what came later, whichever database has it") {
  add("cat", 3);
  Site earlier(false);
  earlier.copy(*this);
  CHECK(earlier.served({1, 2, 3}) == Names{"ann", "bob", "cat"});
  narrow("ann", {"a", "wider"});
  registry->remove("bob");
  registry->revoke_credential("cat", callers::credential_id({3}));
  add("dan", 4);
  CHECK(earlier.lacks(*this));
  CHECK_FALSE(lacks(earlier));

  const bool is_forward = GENERATE(false, true);
  Site& into = is_forward ? earlier : *this;
  CHECK(into.merge(is_forward ? *this : earlier).empty());
  CHECK(into.served({1, 2, 3, 4}) == Names{held, unknown, unknown, held});
  CHECK(into.may_sign("ann", "wider"));
  CHECK_FALSE(into.lacks(is_forward ? *this : earlier));
}

TEST_CASE_METHOD(Staffed, "where two histories fork, a merge keeps what each took away") {
  add("cat", 3);
  Site other(false);
  other.copy(*this);
  other.registry->remove("ann");
  other.narrow("bob", {"toll/*", "b"});
  other.registry->revoke_credential("cat", callers::credential_id({3}));
  other.add("dan", 4);
  // These are later by the clock, but were made without knowing of those.
  narrow("ann", {"*"});
  registry->update("bob", std::vector<callers::Grant>{{{"*"}, {"toll/1*", "c"}}}, 5);
  registry->add_credential("cat", {.digest = {5}});

  CHECK(merge(other) == Names{"ann", "bob"});
  registry->confirm_all();
  CHECK(served({1, 2, 3, 4, 5}) == Names{unknown, "bob", unknown, "dan", "cat"});
  CHECK(registry->get("bob")->grants == std::vector<callers::Grant>{{{"sign"}, {"toll/1*"}}});
  CHECK(registry->get("bob")->rate_limit == 5);
  CHECK_FALSE(lacks(other));
}

TEST_CASE_METHOD(Staffed, "a backup with no tombstones revives nobody, and fills a new server") {
  add("cat", 3);
  Site backup(false);
  backup.copy(*this);
  backup.remove_tags();

  SECTION("over the database that it was made from") {
    registry->remove("bob");
    registry->revoke_credential("cat", callers::credential_id({3}));
    remove_tags();
    start();
    narrow("ann", {"a", "wider"});
    CHECK_FALSE(lacks(backup));
    CHECK(merge(backup) == Names{"bob", "cat"});
    CHECK(served({1, 2, 3}) == Names{held, unknown, unknown});
    CHECK(may_sign("ann", "wider"));
  }
  SECTION("over a new one") {
    Site fresh(!database.url().empty());
    fresh.add("dan", 4);
    CHECK(fresh.merge(backup).empty());
    CHECK(fresh.served({1, 2, 3, 4}) == Names(4, held));
  }
}

TEST_CASE_METHOD(Staffed,
                 "a backup mends a corrupt caller only if it has that caller's last change") {
  Site backup(false);
  backup.copy(*this);
  narrow("bob", {"b"});
  edit("UPDATE callers SET rate_limit = 9");
  with(backup, [](store::Sealed own, store::Sealed theirs) {
    CHECK_FALSE(store::callers_are_sound(own));
    CHECK(store::callers_are_sound(theirs));
  });
  merge(backup);
  CHECK(served({1, 2}) == Names{held, corrupt});
}

}  // namespace
}  // namespace pairgate::test::of_callers
