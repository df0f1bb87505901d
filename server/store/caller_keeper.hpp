#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "callers/caller.hpp"
#include "keys/sealer.hpp"
#include "sql/database.hpp"

namespace pairgate::store {

// What both stores do as a CallerStore. Each call is for use inside a transaction, and committed()
// follows one that wrote. Safe to share between threads.
//
// Until unlock(), as in a reset-admin with no wrapping key, it checks nothing, and what it writes
// is untagged.
class CallerKeeper {
 public:
  explicit CallerKeeper(const std::filesystem::path& data_folder);

  // Returns whether upgrade() must follow.
  bool unlock(sql::Database& database, std::shared_ptr<keys::Sealers> sealers);
  // Tags the records of a release that had no tags.
  void upgrade(sql::Database& database);

  std::vector<callers::Caller> load(sql::Database& database);
  void put(sql::Database& database, const callers::Caller& caller);
  void erase(sql::Database& database, const std::string& name);
  void release(sql::Database& database, std::span<const callers::Caller> released);
  static bool was_revoked(sql::Database& database, const callers::Digest& digest);

  void committed();

 private:
  struct Seen {
    std::int64_t revision = 0;  // of the newest root
    bool is_rooted = false;
  };

  std::shared_ptr<const keys::Sealer> sealer_of(sql::Database& database);
  void change(sql::Database& database, const std::string& name, const callers::Caller* caller);
  void remember_upgrade() const;

  std::filesystem::path upgrade_note_;
  std::mutex mutex_;
  std::shared_ptr<keys::Sealers> sealers_;
  Seen seen_;
  Seen written_;
  bool is_upgrading_ = false;
};

}  // namespace pairgate::store
