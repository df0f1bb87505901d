// A toll's store and certificates, as a starting process finds or makes them.
#pragma once

#include <optional>

#include "deployment/postgres.hpp"
#include "tls/certificates.hpp"
#include "toll_api/folder_lock.hpp"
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
  void share_authority();
  // Null with --insecure.
  std::unique_ptr<tls::Certificates> certificates() const;
  void finish_start();

 private:
  const Settings& settings_;
  std::optional<FolderLock> turn_;
  std::optional<postgres::Start> start_;
  std::unique_ptr<Store> store_;
  std::optional<FolderLock> presence_;
};

}  // namespace pairgate::toll::backend
