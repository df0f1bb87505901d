// Work on a whole database. What the operator got wrong throws std::invalid_argument.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>

#include "keys/sealer.hpp"
#include "sql/database.hpp"

namespace pairgate::store {

struct Tally {
  std::size_t keys = 0;
  std::size_t callers = 0;
  std::size_t suspended = 0;  // versions of token keys
};

// Safe while a server runs. It needs no wrapping key: the secrets stay sealed. In the copy,
// redemption is suspended, however it is put back.
Tally back_up(const std::filesystem::path& database, const std::filesystem::path& backup);

// The same from PostgreSQL, into the same kind of file.
Tally back_up_postgres(const std::string& url, const std::filesystem::path& backup);

// Fills a new PostgreSQL database, and keeps the SQLite one from being served again. No server may
// run on it. Returns how many rows were copied and checked.
std::uint64_t move_to_postgres(const std::filesystem::path& database, const std::string& url,
                               const std::filesystem::path& data_folder);

// A backup, in memory. Its file is never written.
class Backup {
 public:
  // Checks its integrity and its schema.
  explicit Backup(const std::filesystem::path& file);

  Tally tally();
  std::optional<keys::Seal> seal();
  // Returns how many versions are corrupt. Throws keys::WrongWrappingKey.
  std::size_t unlock(const keys::WrappingKey& key);
  // After unlock().
  void reseal(const keys::WrappingKey& key);

  // These replace a database, and return the file that keeps what it held, if it held anything.
  // Redemption is suspended. Newer entries of that database's list of token keys are kept.
  //
  // While a server runs: in one transaction, and only if `key` is the server's wrapping key.
  std::filesystem::path restore_online(const std::filesystem::path& database,
                                       const keys::WrappingKey& key);
  // While none does: also where the database is missing or damaged.
  std::filesystem::path restore_offline(const std::filesystem::path& database);

  // Into a PostgreSQL database that has no schema of ours yet.
  void restore_to_postgres(const std::string& url, const std::filesystem::path& data_folder);

 private:
  void keep_list_of(sql::Database& replaced);

  sql::Database contents_;
  std::shared_ptr<const keys::Sealer> sealer_;
};

}  // namespace pairgate::store
