// Reading what is left of a damaged SQLite database.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "sql/database.hpp"

namespace pairgate::store {

// A database under a passing name, which is deleted with this object. It has no journal, so it is
// of no use once a transaction on it has failed.
class DraftDatabase {
 public:
  // Deletes what a crash has left under that name.
  explicit DraftDatabase(std::filesystem::path name);
  DraftDatabase(const DraftDatabase&) = delete;
  DraftDatabase& operator=(const DraftDatabase&) = delete;
  ~DraftDatabase();

  const std::filesystem::path& name() const { return name_; }
  // Makes it if it is missing, and migrates it to this version.
  sql::Database& open(std::size_t version);
  sql::Database& database() { return *database_; }
  // Closes it, and makes it durable.
  void finish();
  // After that. Nothing may have the file open, and its log is deleted.
  void replace(const std::filesystem::path& file) const;

 private:
  void discard() const;

  std::filesystem::path name_;
  std::unique_ptr<sql::Database> database_;  // null unless it is open
};

// What is wrong with the pages of a file that exists, or with the trees that they form.
std::optional<std::string> damage_in(const std::filesystem::path& file);

// Opens the draft in the file's version of the schema, and gives it every row that can be read. Of
// a page that fails its checksum, it takes only what is authenticated later or can do no harm.
// Returns false if nothing can be read.
bool salvage(const std::filesystem::path& file, DraftDatabase& draft);

}  // namespace pairgate::store
