// Merging a backup into a database, atomically. What the operator got wrong throws
// std::invalid_argument.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "base/lock.hpp"
#include "store/merge.hpp"
#include "store/salvage.hpp"

namespace pairgate::store {

struct Restored {
  Merged merged;
  std::filesystem::path kept{};  // the database that was rebuilt, as it was
  std::string unerased{};        // why old copies of secrets that it destroyed may be left
};

// A backup that is ready to be restored. Its file is never written.
class Backup {
 public:
  // Checks it whole. One from an older release is migrated in a draft beside `place`, the file of
  // an SQLite database, whose folder must exist.
  Backup(const std::filesystem::path& file, const std::filesystem::path& place);

  std::optional<keys::Seal> seal();
  // Before a restore. The key must outlast this. Throws as keys::Sealer's constructor does.
  void unlock(const keys::WrappingKey& key);

  // Into that database, which may be missing or damaged.
  Restored restore_to_sqlite(MergeTarget target);
  // Into one that is in use, or has no schema of ours yet.
  Restored restore_to_postgres(const std::string& url, const std::filesystem::path& data_folder,
                               MergeTarget target);

 private:
  sql::Database& contents() { return contents_ ? *contents_ : migrated_.database(); }
  MergeSource source() { return {contents(), sealer_, *key_}; }
  Merged merge_in_place(sql::Database& database, MergeTarget target);
  Restored rebuild(const std::filesystem::path& file, MergeTarget target);

  std::filesystem::path place_;
  FileLock alone_;  // keeps other restores off the drafts
  DraftDatabase migrated_;
  std::optional<sql::Database> contents_;  // unless it was migrated
  const keys::WrappingKey* key_ = nullptr;
  keys::StoredKey::SealerPtr sealer_;
};

}  // namespace pairgate::store
