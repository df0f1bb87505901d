#pragma once

#include "keys/key_ring.hpp"
#include "refusal/refusal.hpp"
#include "server_process/child_process.hpp"
#include "server_process/test_database.hpp"
#include "store/soundness.hpp"
#include "store/store.hpp"
#include "support/catch.hpp"
#include "support/thrown.hpp"

namespace pairgate::test {

// What one server holds.
struct Replica {
  Replica(const TestDatabase& database, const std::filesystem::path& folder)
      : store(open(database.url(), folder)),
        ring(*store, keys::WrappingKey::from_hex(std::string(64, '1'), "the test")) {
    ring.load();
    store->load_callers();
  }

  static std::unique_ptr<store::Store> open(const std::string& url,
                                            const std::filesystem::path& folder) {
    if (url.empty()) return store::open_store(url, folder);
    auto shared = store::open_shared_store(url, folder);
    shared->finish_start();
    return shared;
  }

  // As the server does.
  bool catch_up() {
    if (!store->take_outside_change()) return false;
    if (store->callers_have_changed()) store->load_callers();
    ring.refresh();
    return true;
  }

  token_list::EntryPtr token_key(const std::string& name, std::uint64_t cap = 1000) {
    ring.create({name, KeyPurpose::token}, "", {{.cap = cap}});
    return ring.token_keys()->find(name, 1);
  }

  keys::Mark spend(const token_list::EntryPtr& key, std::uint8_t token,
                   std::uint8_t spender = 1) const {
    keys::Mark mark{key.get(), {token}, {spender}};
    store->commit({}, std::array{&mark});
    return mark;
  }

  std::unique_ptr<store::Store> store;
  keys::KeyRing ring;
};

// Two servers on one database.
struct Pair {
  explicit Pair(bool is_postgres) : database(is_postgres) {}

  sql::Database raw() const { return database.open(folder.path() / "pairgate.db"); }
  void check_whole() const {
    sql::Database connection = raw();
    sql::transact(connection, sql::Access::read, store::check_whole);
  }

  TestDatabase database;
  ScratchFolder folder;
  Replica first{database, folder.path()};
  Replica second{database, folder.path()};
};

template <class Action>
sql::Error::Kind failure_of(const Action& action) {
  try {
    action();
  } catch (const sql::Error& error) {
    return error.kind();
  }
  throw std::logic_error("it did not fail");
}

}  // namespace pairgate::test
