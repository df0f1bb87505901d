// What the tests of keys share.
#pragma once

#include <fstream>
#include <functional>
#include <sstream>
#include <string>

#include "keys/key_ring.hpp"
#include "refusal/refusal.hpp"
#include "server_process/child_process.hpp"
#include "sqlite/sqlite.hpp"
#include "store/store.hpp"
#include "support/thrown.hpp"

namespace pairgate::test {

inline std::string read_file(const std::filesystem::path& file) {
  return (std::ostringstream() << std::ifstream(file).rdbuf()).str();
}

inline bool contains(const std::string& text, std::string_view part) {
  return text.find(part) != std::string::npos;
}

// Every file's bytes, joined. Reading a database drops the locks that this process has on it.
inline std::string all_bytes(const std::filesystem::path& folder) {
  std::string all;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) all += read_file(entry);
  }
  return all;
}

inline std::vector<std::string> sealed_secrets(const std::filesystem::path& database) {
  sql::Database connection = sql::open_sqlite(database);
  sql::Statement row(connection, "SELECT sealed FROM secrets WHERE name <> ?");
  row.bind(keys::list_key_name);
  std::vector<std::string> all;
  while (row.next()) all.push_back(row.text(0));
  return all;
}

inline keys::WrappingKey wrapping_key(char digit = '1') {
  return keys::WrappingKey::from_hex(std::string(64, digit), "the test");
}

// A data folder, with a store and a ring open on it.
struct Folder {
  Folder() { reopen(); }

  void close() {
    ring.reset();
    store.reset();
  }

  void reopen(const keys::WrappingKey& key = wrapping_key()) {
    close();
    store = store::open_store("", scratch.path());
    ring = std::make_unique<keys::KeyRing>(*store, key);
    ring->load();
  }

  // As the server does each second.
  bool refresh() const {
    if (!store->take_outside_change()) return false;
    ring->load();
    store->load_callers();
    return true;
  }

  void edit(const std::string& sql) const { sql::open_sqlite(database).execute(sql.c_str()); }

  Bytes sign(std::string_view name, std::uint32_t version = 0) const {
    const ByteView view = message;
    return ring->sign(name, version, {&view, 1}).signatures.at(0);
  }

  const Bytes message{1, 2, 3};
  ScratchFolder scratch;
  std::filesystem::path database = scratch.path() / "pairgate.db";
  std::unique_ptr<store::Store> store;
  std::unique_ptr<keys::KeyRing> ring;
};

}  // namespace pairgate::test
