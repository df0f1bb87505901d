// The database of a test: SQLite, or a new one on the PostgreSQL that support/postgres.py starts.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sqlite/sqlite.hpp"

namespace pairgate::test {

// Whether PAIRGATE_TEST_POSTGRES names one.
bool has_postgres();

class TestDatabase {
 public:
  explicit TestDatabase(bool is_postgres = has_postgres());

  // Empty for SQLite.
  const std::string& url() const { return url_; }
  // A server's flags, with the one that leads it here.
  std::vector<std::string> with(std::vector<std::string> flags) const;
  // For looking behind a server's back, at that file or that schema.
  sql::Database open(const std::filesystem::path& file, const char* schema = "pairgate") const;

 private:
  std::string url_;
};

}  // namespace pairgate::test
