#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "callers/caller.hpp"
#include "keys/key_store.hpp"
#include "keys/ledger.hpp"
#include "store/scrub.hpp"
#include "store/setbacks.hpp"
#include "tls/sharing.hpp"

namespace pairgate::store {

// All that pairgated keeps in its database. Safe to share between threads. A Refusal's metadata
// holds its "cause", which is for the log and not for the caller.
class Store : public keys::KeyStore, public keys::Ledger, public callers::CallerStore {
 public:
  // Whether another process, such as a restore, has written since the last call. Until this has
  // reported such a write, and the keys or the callers have been loaded again, a write to them is
  // refused, as it would rest on stale records. After a load that failed, it reports a change
  // again.
  virtual bool take_outside_change() = 0;
  // After such a report: false if the callers that were loaded last are known to be current.
  virtual bool callers_have_changed() { return true; }
  // Why a write would fail now, if it would. Cheap enough to ask every second. It is for the log.
  virtual std::optional<std::string> problem() = 0;

  // For each second. It deals with a setback, and with damage that another process has found.
  virtual Condition condition() = 0;
  virtual void mark_as_audited(const Setback& setback) = 0;
  virtual Scrub& scrub() = 0;

  const keys::Clearance& clearance() final { return scrub().clearance(); }
};

// A store that several replicas share. No other starts until finish_start().
class SharedStore : public Store {
 public:
  // As postgres::Start's.
  virtual void share_authority(const tls::Passphrase& passphrase) = 0;
  virtual void finish_start() = 0;

  // It changes with every write to keys or callers. From the first call, this is a replica.
  virtual std::int64_t revision() = 0;
  virtual bool has_replicas() = 0;
};

// Takes a postgresql:// URL, and throws as open_store() does.
std::unique_ptr<SharedStore> open_shared_store(const std::string& url,
                                               const std::filesystem::path& data_folder,
                                               const std::filesystem::path& state = {});

// Throws std::invalid_argument unless a server has run on it.
void require_postgres_database(const std::string& url);

// Opens the SQLite database that `url` names, or the one in `data_folder` if that is empty, and
// migrates it. Throws std::invalid_argument if it is not one that this release can use, and leaves
// it untouched then. Its progress is marked in the folder `state`, or only in memory.
std::unique_ptr<Store> open_store(const std::string& url, const std::filesystem::path& data_folder,
                                  const std::filesystem::path& state = {});

}  // namespace pairgate::store
