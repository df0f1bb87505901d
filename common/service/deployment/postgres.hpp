// A schema's life: making and migrating it, the start of a replica, and the move from SQLite. What
// the operator got wrong throws std::invalid_argument.
#pragma once

#include <filesystem>
#include <functional>

#include "postgres/version.hpp"
#include "sqlite/durable.hpp"
#include "tls/sharing.hpp"

namespace pairgate::postgres {

// While it lasts, no other replica is starting. So only one makes what a new database lacks.
class Start {
 public:
  // Makes or migrates the schema. `file` is the SQLite database that the data folder would use. It
  // refuses to leave that behind, or to begin afresh for a folder that has had a database.
  Start(const std::string& url, const Schema& schema, const std::filesystem::path& data_folder,
        const std::filesystem::path& file);

  // Gives the folder's CA to the database, or the database's to the folder.
  void share_authority(const tls::Passphrase& passphrase);

 private:
  sql::Database database_;
  std::filesystem::path data_folder_;
};

// Makes the schema, which must be missing or empty, and fills it, all in one transaction. The
// folder's CA becomes the database's.
void fill_new(const std::string& url, const Schema& schema,
              const std::filesystem::path& data_folder,
              const std::function<void(sql::Database&)>& fill);

// Runs `move`, and marks the SQLite file so that it is neither served beside its copy nor moved
// again.
void leave_behind(const std::filesystem::path& file, const std::function<void()>& move);
// Throws if the file has that mark.
void refuse_if_moved(const std::filesystem::path& file);

// Makes a missing or empty database an error, and not a fresh start.
inline std::filesystem::path database_mark(const std::filesystem::path& data_folder) {
  return data_folder / "has-database";
}

}  // namespace pairgate::postgres
