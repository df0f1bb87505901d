// A toll's store, as a starting process finds or makes it.
#pragma once

#include <optional>

#include "base/lock.hpp"
#include "deployment/postgres.hpp"
#include "toll_api/server.hpp"
#include "toll_store/folder_store.hpp"
#include "toll_store/postgres_store.hpp"

namespace pairgate::toll::backend {

// Until finish_start(), no other process starts on the same folder or the same database.
class Deployment {
 public:
  explicit Deployment(const Settings& settings);

  Store& store() { return *store_; }
  // Null on SQLite.
  PostgresStore* shared() { return dynamic_cast<PostgresStore*>(store_.get()); }

  // Takes or gives the CA that replicas share. It may call pairgated.
  void share_authority(const secrets::Vault& vault);
  void finish_start();

 private:
  const Settings& settings_;
  std::optional<FileLock> start_lock_;
  std::optional<postgres::Start> start_;
  std::unique_ptr<Store> store_;
  std::optional<FileLock> presence_;  // shared by all that use the SQLite files
  std::optional<FileLock> presence_in_state_;
};

}  // namespace pairgate::toll::backend
